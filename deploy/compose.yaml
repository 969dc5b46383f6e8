# The gateway with PostgreSQL, on one machine. docs/deployment.md has the steps.
name: coatcheck

services:
  gateway:
    # Building runs `coatcheck setup`, which puts the models in the image. Serving downloads nothing.
    build: ..
    depends_on:
      database:
        condition: service_healthy
    environment:
      COATCHECK_DATABASE_URL_FILE: /run/secrets/database_url
      COATCHECK_MASTER_KEY_FILE: /run/secrets/master_key
      COATCHECK_METRICS_KEY_FILE: /run/secrets/metrics_key
      COATCHECK_OPENAI_API_KEY_FILE: /run/secrets/openai_api_key
      COATCHECK_ANTHROPIC_API_KEY_FILE: /run/secrets/anthropic_api_key
      COATCHECK_ALLOWED_HOSTS: ${COATCHECK_ALLOWED_HOSTS:-gateway}
      COATCHECK_WORKERS: ${COATCHECK_WORKERS:-2}
    secrets: [database_url, master_key, metrics_key, openai_api_key, anthropic_api_key]
    # Plain HTTP, so for this machine alone. Put TLS in front.
    ports: ["127.0.0.1:8700:8700"]
    networks: [default, store]
    # Longer than `drain_seconds`. The health check is the image's own, on /readyz.
    stop_grace_period: 45s
    restart: unless-stopped
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  database:
    image: pgvector/pgvector:pg18
    environment:
      POSTGRES_PASSWORD_FILE: /run/secrets/superuser_password
    secrets: [superuser_password, database_password]
    volumes:
      - database:/var/lib/postgresql
      - ./database.sql:/docker-entrypoint-initdb.d/coatcheck.sql:ro
    networks: [store]
    healthcheck:
      # Over TCP, which is closed until database.sql has run.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, coatcheck]
      interval: 5s
      start_period: 30s
    shm_size: 256mb
    stop_grace_period: 60s
    restart: unless-stopped

networks:
  store:
    internal: true

volumes:
  database:

secrets:
  master_key: {file: secrets/master_key}
  metrics_key: {file: secrets/metrics_key}
  database_url: {file: secrets/database_url}
  database_password: {file: secrets/database_password}
  superuser_password: {file: secrets/superuser_password}
  openai_api_key: {file: secrets/openai_api_key}
  anthropic_api_key: {file: secrets/anthropic_api_key}
