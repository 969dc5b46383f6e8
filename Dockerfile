FROM python:3.12-slim

RUN useradd --create-home --uid 10001 coatcheck \
    && install -d -o coatcheck -m 700 /data

COPY requirements.lock /src/
RUN pip install --no-cache-dir --no-deps -r /src/requirements.lock
COPY pyproject.toml README.md LICENSE NOTICE /src/
COPY src /src/src
RUN pip install --no-cache-dir --no-deps /src

USER coatcheck
ENV COATCHECK_HOME=/data
# The models go into the image, so a running container downloads nothing.
RUN coatcheck setup

VOLUME /data
EXPOSE 8700
# A certificate is for the server's public name, so it is not checked on loopback.
HEALTHCHECK --start-period=60s \
    CMD python -c "import ssl, urllib.request as u; u.urlopen('http${COATCHECK_TLS_CERT:+s}://127.0.0.1:8700/readyz', timeout=5, context=ssl._create_unverified_context())"
ENTRYPOINT ["coatcheck"]
CMD ["serve", "--host", "0.0.0.0"]
