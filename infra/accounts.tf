# Each function has an account of its own, with rights on this install's resources only.

resource "google_service_account" "function" {
  for_each = local.functions

  project      = var.project
  account_id   = "${var.name}-${each.key}"
  display_name = "Storewright's ${each.key} function"

  depends_on = [google_project_service.used]
}

# The site writes too: form entries, and services' state and logs.
resource "google_project_iam_member" "records" {
  for_each = local.functions

  project = var.project
  role    = "roles/datastore.user"
  member  = google_service_account.function[each.key].member

  condition {
    title      = "${var.name} only"
    expression = "resource.name == \"projects/${var.project}/databases/${google_firestore_database.records.name}\""
  }
}

resource "google_storage_bucket_iam_member" "files" {
  for_each = local.functions

  bucket = google_storage_bucket.files.name
  role   = each.key == "site" ? "roles/storage.objectViewer" : "roles/storage.objectUser"
  member = google_service_account.function[each.key].member
}

# With this on itself, an account has IAM sign its URLs, and needs no key.
resource "google_service_account_iam_member" "signing" {
  for_each = local.functions

  service_account_id = google_service_account.function[each.key].name
  role               = "roles/iam.serviceAccountTokenCreator"
  member             = google_service_account.function[each.key].member
}

locals {
  # The site is not given this secret. But Terraform takes a right away before it updates a service, and
  # until then a site that was deployed with the secret could not start.
  former_site_secrets = { for name, id in var.secrets : name => id if name == "STOREWRIGHT_SMTP_URL" }
  readable_secrets    = merge(local.secret_settings, { site = merge(local.secret_settings.site, local.former_site_secrets) })
}

resource "google_secret_manager_secret_iam_member" "reader" {
  for_each = merge([
    for function, secrets in local.readable_secrets : {
      for name, id in secrets : "${function}/${name}" => { function = function, id = id }
    }
  ]...)

  project   = var.project
  secret_id = each.value.id
  role      = "roles/secretmanager.secretAccessor"
  member    = google_service_account.function[each.value.function].member
}
