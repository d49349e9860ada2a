# shellcheck shell=bash
# Source this from the checkout to serve SmolLM2-135M-Instruct with a real llama-server on loopback.
# It exports LLAMA_SERVER_URL for the tests and LLAMA_SERVER_PID, which the caller kills when it is done.

llama_cache="${XDG_CACHE_HOME:-$HOME/.cache}/babelwatch-ci"
llama_model="$llama_cache/smollm2-135m-instruct-q8.gguf"

start_llama_server() {
    mkdir -p "$llama_cache" || return
    if [ ! -x "$llama_cache/llama/bin/llama-server" ]; then
        micromamba create --quiet --yes --prefix "$llama_cache/llama" --channel conda-forge 'llama.cpp=*=cpu*' || return
    fi
    if [ ! -f "$llama_model" ]; then
        python3 -m venv "$llama_cache/convert" &&
            "$llama_cache/convert/bin/pip" install --quiet numpy gguf huggingface_hub &&
            "$llama_cache/convert/bin/python" ../shared/tools/smollm_to_gguf.py "$llama_model.partial" &&
            mv "$llama_model.partial" "$llama_model" || return
    fi

    local port
    port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
    # With more threads it crawls whenever the tests want a core too.
    "$llama_cache/llama/bin/llama-server" --model "$llama_model" --alias SmolLM2-135M-Instruct --offline --threads 1 \
        --host 127.0.0.1 --port "$port" --ctx-size 32768 --parallel 8 >"$llama_cache/server-$port.log" 2>&1 &
    export LLAMA_SERVER_PID=$! LLAMA_SERVER_URL="http://127.0.0.1:$port/v1"

    curl --silent --fail --output /dev/null --noproxy '*' --retry 60 --retry-delay 1 --retry-connrefused \
        "http://127.0.0.1:$port/health" && return
    cat "$llama_cache/server-$port.log" >&2
    kill "$LLAMA_SERVER_PID"
    return 1
}

start_llama_server
