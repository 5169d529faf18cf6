# For a Prefect server of your own: see docs/deploying.md. `scoreline serve` runs the same.
# The entrypoints are modules, so a worker needs scoreline installed and no copy of this folder.
name: scoreline
pull: []

definitions:
  work_pool: &work_pool
    name: scoreline

deployments:
  - name: j1
    entrypoint: scoreline.flows.nightly.nightly
    parameters: { competitions: [j1] }
    schedules: [{ cron: "30 4 * * *", timezone: Asia/Tokyo }]
    work_pool: *work_pool

  - name: six-nations
    entrypoint: scoreline.flows.nightly.nightly
    parameters: { competitions: [six-nations] }
    schedules: [{ cron: "30 4 * * *", timezone: Europe/London }]
    work_pool: *work_pool

  - name: backfill
    entrypoint: scoreline.flows.backfill.backfill
    parameters: { competition: j1, seasons: "2015..2018" }
    work_pool: *work_pool

  - name: backtest
    entrypoint: scoreline.flows.backtest.backtest
    parameters: { competition: j1, seasons: "2018" }
    work_pool: *work_pool

  - name: baseball
    entrypoint: scoreline.flows.baseball.baseball
    schedules: [{ cron: "0 9 * * 1", timezone: UTC }]
    work_pool: *work_pool

  - name: prune
    entrypoint: scoreline.flows.prune.prune
    schedules: [{ cron: "0 12 * * *", timezone: UTC }]
    work_pool: *work_pool
