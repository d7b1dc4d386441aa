# The full set-up, for Compose 2.24 or later. A household needs only the one container.
# Settings go in a file named .env beside this one. docs/operating/installing.md has the steps.
name: movierec

x-movierec: &movierec
  build: .
  init: true
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgresql://movierec@postgres/movierec
    PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a database password and put it in .env}
    REDIS_URL: redis://redis/0
    MOVIEREC_LOG_REQUESTS: ${MOVIEREC_LOG_REQUESTS:-true}
  volumes:
    # The model store, and the secret key that the first start generates.
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy
  healthcheck:
    test: [CMD, movierec, health]
    interval: 60s
    start_period: 60s
  logging: &logging
    driver: local

services:
  web:
    <<: *movierec
    command: [movierec, web, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${MOVIEREC_PUBLISH:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, movierec, health, --port, "8000"]
      start_period: 60s

  training:
    <<: *movierec
    command: [movierec, worker, training]

  # Each uses one core. `docker compose up -d --scale lists=8` runs more.
  lists:
    <<: *movierec
    command: [movierec, worker, lists]
    scale: 2

  jobs:
    <<: *movierec
    command: [movierec, worker, jobs]

  beat:
    <<: *movierec
    command: [movierec, beat]

  postgres:
    image: postgres:15
    restart: unless-stopped
    command: [postgres, -c, shared_buffers=1GB, -c, max_wal_size=4GB, -c, random_page_cost=1.1, -c, jit=off]
    shm_size: 512m
    environment:
      POSTGRES_USER: movierec
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a database password and put it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: during its first start, the image runs a temporary server on the socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, movierec]
      interval: 5s
      start_period: 60s
    logging: *logging

  # It holds only wake-up calls and rate counts, so it needs no volume.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    logging: *logging

volumes:
  data:
  postgres:
