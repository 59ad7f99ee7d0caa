# shellcheck shell=bash
# Sourced by the scripts beside it. Moves to the top of the checkout.

script=$(realpath "$0")
cd "$(dirname "$script")/.." || exit

# Where scripts/setup puts what does not come from Debian.
# shellcheck disable=SC2034
cache=${XDG_CACHE_HOME:-$HOME/.cache}/sumac

# Prints the comment at the top of the script, and fails.
usage() {
  sed -n '2,/^[^#]/s/^# \?//p' "$script" | grep -v ^shellcheck >&2
  exit 2
}
