# The pipeline on a work pool whose workers have gistmill installed, or run its image.
# Put in your own locations, then: prefect deploy --prefect-file deploy/prefect.yaml --all
name: gistmill
pull: []

deployments:
  - name: hourly
    entrypoint: gistmill.flows.entry.pipeline
    work_pool:
      name: gistmill
    schedules:
      - cron: "0 * * * *"
        timezone: UTC
    concurrency_limit:
      limit: 1
      collision_strategy: CANCEL_NEW
    # Prefect shows parameters in its UI, so credentials belong in the workers' environment.
    parameters:
      inputs: [s3://your-bucket/inbox]
      store: s3://your-bucket/store
      output: s3://your-bucket/results
      settings:
        run.workers: 2
