# Kafka, Redis, two workers and the dashboard. Ports are published on 127.0.0.1 only.
# Settings of your own go in a file named .env, as HOTVENT_SECTION__KEY=value.

x-hotvent: &hotvent
  build: .
  restart: unless-stopped
  volumes:
    - state:/var/lib/hotvent
  depends_on:
    kafka: { condition: service_healthy }
    redis: { condition: service_healthy }
  env_file:
    - { path: .env, required: false }
  environment:
    HOTVENT_KAFKA__BOOTSTRAP_SERVERS: kafka:19092
    HOTVENT_REDIS__URL: redis://redis:6379/0
    HOTVENT_WORKER__HOST: 0.0.0.0
    HOTVENT_WORKER__PORT: "8422"
    HOTVENT_WEB__HOST: 0.0.0.0
    HOTVENT_WEB__FORWARDED: "true"

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports:
      - 127.0.0.1:9092:9092
    volumes:
      - kafka:/var/lib/kafka/data
    environment:
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_NODE_ID: "1"
      KAFKA_LISTENERS: HOST://:9092,DOCKER://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,DOCKER://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,DOCKER:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: DOCKER
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
    healthcheck:
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/19092"]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7-alpine
    # Nothing is saved: the workers rebuild the view.
    command: [redis-server, --save, ""]
    restart: unless-stopped
    ports:
      - 127.0.0.1:6379:6379
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s

  worker:
    <<: *hotvent
    command: [worker, --wait]
    deploy:
      replicas: 2
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8422/readyz')"]
      interval: 10s
      start_period: 60s

  serve:
    <<: *hotvent
    command: [serve, --port, "8421"]
    ports:
      - 127.0.0.1:8421:8421
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8421/readyz')"]
      interval: 10s
      start_period: 60s

volumes:
  kafka:
  state:
