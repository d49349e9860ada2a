# shellcheck shell=bash
# Source this from the checkout to get Chromium, and Postgres, Redis and an S3 server (SeaweedFS) on loopback.
# It exports TEST_POSTGRES_URL, TEST_REDIS_URL and TEST_S3_URL. The caller runs stop_services when it is done.

services_cache="${XDG_CACHE_HOME:-$HOME/.cache}/babelwatch-ci"
services_data=$(mktemp -d)
services_pids=()

# Prints the path of program $1, from conda-forge's package $2 unless the machine has it.
find_program() {
    command -v "$1" && return
    if [ ! -x "$services_cache/$2/bin/$1" ]; then
        micromamba create --quiet --yes --prefix "$services_cache/$2" --channel conda-forge "$2" >&2 || return
    fi
    echo "$services_cache/$2/bin/$1"
}

start_service() {
    local log="$services_data/$1.log"
    shift
    (cd "$services_data" && exec "$@") >"$log" 2>&1 &
    services_pids+=($!)
}

stop_services() {
    # Postgres takes SIGINT as the sign not to wait for its clients. SeaweedFS would take half a minute.
    kill -INT "${services_pids[0]}" 2>/dev/null
    kill -KILL "${services_pids[@]:1}" 2>/dev/null
    wait "${services_pids[@]}" 2>/dev/null
    rm -rf "$services_data"
}

start_services() {
    if ! command -v chromium >/dev/null; then
        apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends chromium ||
            return
    fi
    local initdb redis weed ports as_owner=()
    initdb=$(find /usr/lib/postgresql -name initdb 2>/dev/null | sort -V | tail -1)
    [ -n "$initdb" ] || initdb=$(services_cache=/var/tmp/babelwatch-ci find_program initdb postgresql) || return
    redis=$(find_program redis-server redis-server) && weed=$(find_program weed seaweedfs) || return
    read -ra ports < <(python3 -c 'import socket
print(*[s.getsockname()[1] for s in [socket.create_server(("127.0.0.1", 0)) for _ in range(10)]])')

    mkdir "$services_data/postgres" "$services_data/s3"
    if [ "$(id -u)" = 0 ]; then
        # Postgres refuses to run as root.
        chmod 755 "$services_data" && chown nobody "$services_data/postgres" || return
        as_owner=(setpriv --reuid nobody --regid nogroup --clear-groups)
    fi
    (cd "$services_data" && "${as_owner[@]}" "$initdb" -D postgres -U babelwatch -A trust -E UTF8 --no-sync) >/dev/null ||
        return
    start_service postgres "${as_owner[@]}" "$(dirname "$initdb")/postgres" -D postgres -F -h 127.0.0.1 -p "${ports[0]}" -k ''
    start_service redis "$redis" --bind 127.0.0.1 --port "${ports[1]}" --save ''
    start_service s3 env AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test "$weed" server -dir=s3 -ip=127.0.0.1 \
        -master.telemetry=false -master.volumeSizeLimitMB=64 -volume.max=100 -volume.minFreeSpace=100MiB \
        -s3 -s3.port="${ports[2]}" -s3.port.grpc="${ports[3]}" -s3.port.iceberg=0 -s3.localSocket=s3.sock \
        -master.port="${ports[4]}" -master.port.grpc="${ports[5]}" -volume.port="${ports[6]}" \
        -volume.port.grpc="${ports[7]}" -filer.port="${ports[8]}" -filer.port.grpc="${ports[9]}" \
        -filer.localSocket=filer.sock

    export TEST_POSTGRES_URL="postgresql+psycopg2://babelwatch@127.0.0.1:${ports[0]}/postgres"
    export TEST_REDIS_URL="redis://127.0.0.1:${ports[1]}" TEST_S3_URL="http://127.0.0.1:${ports[2]}"
    # The S3 server is by far the slowest to start.
    curl --silent --output /dev/null --noproxy '*' --retry 120 --retry-delay 1 --retry-connrefused "$TEST_S3_URL" && return
    cat "$services_data"/*.log >&2
    stop_services
    return 1
}

start_services
