# Run ./vendor.sh first: it puts the package and requirements.txt beside this file.
FROM python:3.13-slim-bookworm

# Debian's Chromium gets security fixes with each build. The fonts cover a site in any script.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        chromium chromium-sandbox fonts-liberation fonts-noto-cjk fonts-noto-color-emoji fonts-noto-core tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 browser

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir --no-deps --requirement requirements.txt
COPY main.py .
COPY storewright storewright
RUN python -m compileall -q storewright

# Chromium has its sandbox only where it is not root.
USER 10001
ENV PYTHONUNBUFFERED=1
# tini collects the processes of a Chromium that was killed.
ENTRYPOINT ["tini", "--"]
CMD ["python", "-m", "functions_framework", "--source", "main.py", "--target", "browser"]
