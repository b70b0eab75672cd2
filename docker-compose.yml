# The service with Postgres, Redis and Kafka. Only the service's port is
# published, on loopback. Write the settings once, then start:
#
#   printf 'JWT_SECRET=%s\nPOSTGRES_PASSWORD=%s\nTIME_ZONE=UTC\n' \
#     "$(openssl rand -hex 32)" "$(openssl rand -hex 16)" > .env
#   docker compose up --build
name: leaderboard

services:
  leaderboard:
    build: .
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    read_only: true
    cap_drop: [ALL]
    # Time to finish requests and leave a checkpoint.
    stop_grace_period: 45s
    environment:
      DATABASE_URL: postgres://leaderboard@postgres/leaderboard?sslmode=disable
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?set it in .env}
      REDIS_URL: redis://redis:6379
      KAFKA_BROKERS: kafka:9092
      JWT_SECRET: ${JWT_SECRET:?set it in .env, 32 bytes or more}
      TIME_ZONE: ${TIME_ZONE:?set it in .env, for example Asia/Shanghai}
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
      topics: { condition: service_completed_successfully }

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: leaderboard
      POSTGRES_PASSWORD: *password
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which the image's first-run server does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=leaderboard]
      interval: 5s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    # A cache that the service fills again, so nothing is saved.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      retries: 20

  kafka:
    image: &kafka apache/kafka:3.9.1
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:9092", --list]
      interval: 15s
      timeout: 15s
      retries: 10

  topics:
    image: *kafka
    entrypoint: [sh, -ec]
    command:
      - |
        for topic in leaderboard.inbox leaderboard.events; do
          /opt/kafka/bin/kafka-topics.sh --bootstrap-server kafka:9092 --create --if-not-exists --partitions 3 --topic "$$topic"
        done
    depends_on:
      kafka: { condition: service_healthy }

volumes:
  postgres:
  kafka:
