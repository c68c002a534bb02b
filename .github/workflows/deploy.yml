name: Deploy

on:
  push:
    branches: [main]
    paths:
      - rules/**
      - docs/AGENTS.md
      - shared/**
      - functions/**
      - constraints.txt
      - scripts/console/**
      - vendor.sh
  workflow_dispatch:

concurrency: deploy

permissions:
  contents: read
  id-token: write

jobs:
  deploy:
    # Until docs/deploy.md has been followed, there is nowhere to deploy to.
    if: vars.GCP_PROJECT != ''
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v6
      - name: Run the rules' examples
        run: uv run pytest tests/ai/prompts tests/core/render/test_rule_examples.py
      - uses: google-github-actions/auth@v3
        with:
          workload_identity_provider: ${{ vars.GCP_IDENTITY_PROVIDER }}
          service_account: ${{ vars.GCP_DEPLOYER }}
      - uses: google-github-actions/setup-gcloud@v3
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      - name: Vendor and apply
        env:
          PROJECT: ${{ vars.GCP_PROJECT }}
        run: ./deploy.sh "$PROJECT" -auto-approve -input=false
