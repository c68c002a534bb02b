# Keyless sign-in for the GitHub workflow. It may build and deploy, and only look at everything else.

locals {
  pipelines = var.pipeline == null ? 0 : 1
}

resource "google_iam_workload_identity_pool" "github" {
  count = local.pipelines

  project                   = var.project
  workload_identity_pool_id = "${var.name}-github"

  depends_on = [google_project_service.used]
}

resource "google_iam_workload_identity_pool_provider" "github" {
  count = local.pipelines

  project                            = var.project
  workload_identity_pool_id          = google_iam_workload_identity_pool.github[0].workload_identity_pool_id
  workload_identity_pool_provider_id = "github"
  attribute_mapping                  = { "google.subject" = "assertion.sub", "attribute.repository" = "assertion.repository" }
  attribute_condition                = "assertion.repository == ${jsonencode(var.pipeline.repository)} && assertion.ref == \"refs/heads/main\""

  oidc {
    issuer_uri = "https://token.actions.githubusercontent.com"
  }
}

resource "google_service_account" "deployer" {
  count = local.pipelines

  project      = var.project
  account_id   = "${var.name}-deployer"
  display_name = "Deploys Storewright from GitHub"

  depends_on = [google_project_service.used]
}

resource "google_service_account_iam_member" "github" {
  count = local.pipelines

  service_account_id = google_service_account.deployer[0].name
  role               = "roles/iam.workloadIdentityUser"
  member             = "principalSet://iam.googleapis.com/${google_iam_workload_identity_pool.github[0].name}/attribute.repository/${var.pipeline.repository}"
}

resource "google_project_iam_member" "deployer" {
  for_each = toset(var.pipeline == null ? [] : [
    "roles/cloudbuild.builds.editor",
    "roles/iam.securityReviewer",
    "roles/run.admin",
    "roles/serviceusage.serviceUsageConsumer",
    "roles/viewer",
  ])

  project = var.project
  role    = each.key
  member  = google_service_account.deployer[0].member
}

resource "google_service_account_iam_member" "deployer" {
  for_each = {
    for name, account in merge(google_service_account.function, { browser = google_service_account.browser, builder = google_service_account.builder }) :
    name => account.name if var.pipeline != null
  }

  service_account_id = each.value
  role               = "roles/iam.serviceAccountUser"
  member             = google_service_account.deployer[0].member
}

resource "google_storage_bucket_iam_member" "deployer" {
  for_each = var.pipeline == null ? {} : { builds = google_storage_bucket.builds.name, state = var.pipeline.state_bucket }

  bucket = each.value
  role   = "roles/storage.admin"
  member = google_service_account.deployer[0].member
}

# Terraform reads the files bucket's settings on every run, which a project's viewer may not.
resource "google_storage_bucket_iam_member" "deployer_looks" {
  count = local.pipelines

  bucket = google_storage_bucket.files.name
  role   = "roles/storage.legacyBucketReader"
  member = google_service_account.deployer[0].member
}
