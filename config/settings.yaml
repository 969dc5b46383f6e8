# Example settings. Copy this to settings.yaml in the data folder, or name it with --config.
# A flag beats a COATCHECK_* variable (`model` is COATCHECK_MODEL), which beats this file.
# A secret can come from a file: COATCHECK_OPENAI_API_KEY_FILE, COATCHECK_DATABASE_URL_FILE.
# Relative paths start at this file's folder.

# The data folder, which holds the database and its wrapped keys.
# home: ~/.coatcheck

# Keeps everything in PostgreSQL instead, for several machines. See docs/postgresql.md.
# database_url: postgresql://coatcheck:PASSWORD@db.internal/coatcheck?sslmode=verify-full&sslrootcert=/etc/db-ca.crt

# 32 bytes in hex or base64, made on first use. By default it is master.key in the data folder;
# elsewhere, a copy of that folder is unreadable. Without it, the store is lost.
# master_key_file: /run/secrets/coatcheck-master.key

# What is masked, kept, redacted or blocked. See policy.yaml.
# policy: policy.yaml

# Policies that a key can have in place of that one: `coatcheck keys create --policy support`.
# policies:
#   support: support-policy.yaml

# A new owner's time zone; by default this machine's. `coatcheck preferences` changes it later.
# timezone: Asia/Kolkata

# A key alone selects the vendor's own address. A base URL alone suits a local server.
# Keys are safer in COATCHECK_OPENAI_API_KEY and COATCHECK_ANTHROPIC_API_KEY than in a file.
# openai_base_url: http://127.0.0.1:8080/v1
# openai_api_key: sk-...
# anthropic_base_url: https://api.anthropic.com
# anthropic_api_key: sk-ant-...

# With both set, a model named claude... goes to Anthropic and any other to OpenAI,
# unless `provider` says otherwise. The defaults are gpt-5.4-mini and claude-sonnet-5-5.
# model: local-model
# provider: openai

# Further providers. The first whose `models` match takes the request; the two above take the rest.
# upstreams:
#   azure:
#     base_url: https://example.openai.azure.com/openai/v1
#     models: [gpt-5.4, text-embedding-*]
#     api_key_variable: AZURE_OPENAI_KEY  # or api_key
#     key_header: api-key                 # by default, the protocol's own
#     api_version: preview                # sent as ?api-version=
#     protocol: openai                    # or anthropic

# Seconds that a provider may stay silent. A whole reply may take ten times as long.
provider_timeout: 600

# `none` searches by keyword only. Any other model needs the sentence-transformers extra.
embedding_model: Xenova/all-MiniLM-L6-v2

# The most tokens in the user message of one question.
token_budget: 1200

# The same for `ask --file`.
file_token_budget: 16000

# How many chunks of documents go with a question.
top_k: 3

# Rules that give questions and file names a doc_type and an audience. See routing.yaml.
# routing: routing.yaml

# Orders the 20 best chunks again, at about half a second a search. Needs the
# sentence-transformers extra.
# rerank_model: cross-encoder/ms-marco-MiniLM-L6-v2

# Whether a question that asks for the latest, and that nothing local answers, goes to Tavily.
# It leaves masked and audited. The key is safer in COATCHECK_TAVILY_API_KEY.
web_search: false
# tavily_api_key: tvly-...
# tavily_base_url: https://api.tavily.com

# Seconds that detection may spend on one text. After that, the request is refused.
masking_timeout: 60

# Days after which a server erases audit bodies. By default they are kept; headers always are.
# retention_days: 365

# Days after which an idle session loses its values and its history.
session_days: 30

host: 127.0.0.1
port: 8700
workers: 1

# The names that clients use for this server, besides loopback and `host`.
allowed_hosts: []

# Serve HTTPS. Both files are PEM; the first may hold a chain, with the server's own at the top.
# tls_cert: server.crt
# tls_key: server.key

# After SIGTERM: seconds for which the server still takes requests while /readyz says 503, so that
# a load balancer can turn away; then the seconds that requests in progress get to finish.
shutdown_delay: 0
drain_seconds: 30

# `info` logs a line for each request. `warning` and `error` leave those out.
log_level: info

# A secret of 16 characters or more that opens /metrics and nothing else. Unlike an admin key, it
# works while the database is down. It is safer in COATCHECK_METRICS_KEY.
# metrics_key: ...
