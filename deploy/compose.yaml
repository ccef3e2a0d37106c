# gistmill on a schedule, with a Prefect server, a Dask cluster and an S3 store.
# docs/operations.md says how to start it. Ports are published on loopback only.
name: gistmill

x-credentials: &credentials
  AWS_ACCESS_KEY_ID: gistmill
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?Set it to the output of openssl rand -hex 24}

x-s3: &s3
  <<: *credentials
  AWS_ENDPOINT_URL: http://s3:8333
  AWS_DEFAULT_REGION: us-east-1

x-gistmill: &gistmill
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped

x-inbox: &inbox ${INBOX:?Set it to the absolute path of the folder with your documents}:/inbox:ro

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: prefect
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it to the output of openssl rand -hex 24}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=prefect]
      interval: 3s
      retries: 20

  prefect:
    <<: *gistmill
    command: [prefect, server, start, --host=0.0.0.0, --port=4200]
    environment:
      PREFECT_SERVER_DATABASE_CONNECTION_URL: postgresql+asyncpg://prefect:${POSTGRES_PASSWORD}@postgres/prefect
      PREFECT_SERVER_UI_API_URL: /api
      PREFECT_SERVER_CORS_ALLOWED_ORIGINS: http://127.0.0.1:4200
      PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE: prefect.server.concurrency.lease_storage.filesystem
      PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE: "100"
      PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL: "1"
    ports: [127.0.0.1:4200:4200]
    volumes: [prefect:/home/gistmill/.prefect]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:4200/api/health').raise_for_status()"]
      interval: 5s
      retries: 30

  seaweedfs:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    # Only its S3 API asks for credentials. Wherever that listens, a gRPC port that lets anyone
    # add users listens too. So the server has no network, and `s3` relays to its Unix socket.
    network_mode: none
    command: [server, -dir=/data, -ip=127.0.0.1, -ip.bind=127.0.0.1, -master.telemetry=false,
              -volume.max=0, -master.volumeSizeLimitMB=1024,
              -s3, -s3.localSocket=/data/s3.sock, -s3.port.iceberg=0]
    environment: *credentials
    volumes: [s3:/data]

  s3:
    image: alpine/socat:1.8.0.3
    restart: unless-stopped
    command: ["TCP-LISTEN:8333,fork,reuseaddr,nodelay,backlog=256", "UNIX-CONNECT:/data/s3.sock"]
    ports: [127.0.0.1:8333:8333]
    volumes: [s3:/data:ro]
    depends_on: [seaweedfs]

  bucket:
    <<: *gistmill
    command: [python, -c, "import s3fs; s3fs.S3FileSystem().makedirs('gistmill', exist_ok=True)"]
    restart: on-failure
    environment: *s3
    depends_on: [s3]

  scheduler:
    <<: *gistmill
    # Whoever reaches this port can run code on the workers, so it is not published.
    command: [dask, scheduler, --port=8786, --no-dashboard]

  worker:
    <<: *gistmill
    command: [dask, worker, "tcp://scheduler:8786", --nthreads=1, --memory-limit=0, --no-dashboard]
    environment: *s3
    volumes: [*inbox, kernels:/home/gistmill/kernels]
    depends_on: [scheduler]
    deploy:
      replicas: ${WORKERS:-2}

  serve:
    <<: *gistmill
    command: [gistmill, serve, /inbox, "--cron=${CRON:-0 * * * *}", "--scheduler=tcp://scheduler:8786"]
    environment:
      <<: *s3
      GISTMILL_STORE: s3://gistmill/store
      PREFECT_API_URL: http://prefect:4200/api
      PREFECT_UI_URL: http://127.0.0.1:4200
    volumes: [*inbox]
    depends_on:
      prefect: {condition: service_healthy}
      bucket: {condition: service_completed_successfully}
      worker: {condition: service_started}

volumes:
  postgres:
  prefect:
  s3:
  kernels:
