# Sourced by the scripts that need Node 22.19 or newer. It fetches one if the machine's is older.

node_prefix=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/.tools/node
export PATH=$node_prefix/bin:$PATH

has_recent_node() {
  node -e 'const [a, b] = process.versions.node.split(".").map(Number);
    process.exit(a > 22 || (a === 22 && b >= 19) ? 0 : 1)' 2>/dev/null
}

if ! has_recent_node; then
  if ! command -v micromamba >/dev/null; then
    echo "This needs Node 22.19 or newer. Install that, or micromamba to fetch it." >&2
    exit 1
  fi
  micromamba create --quiet --yes --prefix "$node_prefix" \
    --override-channels --channel conda-forge nodejs=22.22.3
  hash -r
fi
