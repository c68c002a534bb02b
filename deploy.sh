#!/usr/bin/env bash
# Vendors the functions, applies infra/example to a Google Cloud project, and checks what is then live.
#
#   ./deploy.sh PROJECT [OPTIONS OF terraform apply]
set -euo pipefail
cd "$(dirname "$0")"

[ $# -gt 0 ] || { echo "Usage: ./deploy.sh PROJECT [OPTIONS OF terraform apply]" >&2; exit 2; }
project=$1
shift
for program in uv gcloud terraform curl; do
  command -v "$program" >/dev/null || { echo "Install $program first." >&2; exit 2; }
done

./vendor.sh
# An instance keeps no disk, so without bytecode every cold start would compile the package.
uv run --quiet --no-project --python 3.13 python -m compileall -q --invalidation-mode checked-hash \
  functions/*/storewright || echo "No bytecode was made, so cold starts will be slower." >&2

state=$project-storewright-state
if ! gcloud storage buckets describe "gs://$state" >/dev/null 2>&1; then
  gcloud services enable cloudresourcemanager.googleapis.com --project "$project"
  gcloud storage buckets create "gs://$state" --project "$project" \
    --uniform-bucket-level-access --public-access-prevention
fi

terraform -chdir=infra/example init -input=false -reconfigure -backend-config="bucket=$state"
terraform -chdir=infra/example apply -var "project=$project" "$@"

rules=$(uv run --quiet python -c 'from storewright.resources import rules_digest; print(rules_digest())')
live=$(curl --fail --silent --show-error --retry 5 "$(terraform -chdir=infra/example output -raw admin_url)/health")
case $live in
  *"$rules"*) echo "Live: $live" ;;
  *) echo "The rules here are $rules, but what is live says: $live" >&2; exit 1 ;;
esac
