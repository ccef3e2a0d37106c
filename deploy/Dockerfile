# One image for every role, so that the flow, the scheduler and the workers have the same versions.
# From the repository's root: docker build -f deploy/Dockerfile -t gistmill .
FROM python:3.14 AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE NOTICE deploy/constraints.txt ./
COPY deploy/gensim deploy/gensim
COPY flows flows
COPY tasks tasks
COPY storage storage
COPY src src
RUN python -m venv /opt/gistmill \
    && /opt/gistmill/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.14-slim
COPY --from=build /opt/gistmill /opt/gistmill
RUN useradd --create-home --uid 1000 gistmill
USER gistmill
WORKDIR /home/gistmill
# Volumes that are mounted on these folders take their owner from them.
RUN mkdir .prefect kernels
ENV PATH=/opt/gistmill/bin:$PATH \
    NUMBA_CACHE_DIR=/home/gistmill/kernels \
    PREFECT_UI_STATIC_DIRECTORY=/home/gistmill/.prefect/ui \
    DO_NOT_TRACK=1 \
    PREFECT_SERVER_ANALYTICS_ENABLED=false \
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY=false
CMD ["gistmill", "--help"]
