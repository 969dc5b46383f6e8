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
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8700/readyz', timeout=5)"]
ENTRYPOINT ["coatcheck"]
CMD ["serve", "--host", "0.0.0.0"]
