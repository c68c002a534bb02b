# Cloud Scheduler has the admin function do its due work.

# It has no role. The admin function takes its ID token for the tick, and for nothing else.
resource "google_service_account" "tick" {
  project      = var.project
  account_id   = "${var.name}-tick"
  display_name = "Calls Storewright's tick"

  depends_on = [google_project_service.used]
}

resource "google_cloud_scheduler_job" "tick" {
  project  = var.project
  region   = coalesce(var.scheduler_region, var.region)
  name     = "${var.name}-tick"
  schedule = "* * * * *"
  # A call that fails is not retried, since the next is a minute away.
  attempt_deadline = "${local.functions.admin.timeout}s"

  http_target {
    http_method = "POST"
    uri         = "${local.urls.admin}/admin/tick"

    oidc_token {
      service_account_email = google_service_account.tick.email
      audience              = "${local.urls.admin}/admin/tick"
    }
  }

  depends_on = [module.function]
}
