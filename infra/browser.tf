# The browser runs stores' scripts, so it is apart from the other functions: private, and with no role or secret.

resource "google_service_account" "browser" {
  project      = var.project
  account_id   = "${var.name}-browser"
  display_name = "Storewright's browser function"

  depends_on = [google_project_service.used]
}

module "browser" {
  source = "./service"

  service = {
    project       = var.project
    region        = var.region
    name          = "${var.name}-browser"
    account       = google_service_account.browser.email
    image         = local.images.browser
    memory        = "2Gi"
    timeout       = 100
    max_instances = var.max_instances
    settings      = local.plain_settings.browser
    secrets       = {}
    keeps_cpu     = false
    ingress       = "INGRESS_TRAFFIC_ALL"
    is_private    = true
    # A page may take all of an instance's CPU and memory, and must cost no other look.
    concurrency = 1
    # Chromium's sandbox needs a whole Linux kernel.
    environment = "EXECUTION_ENVIRONMENT_GEN2"
  }

  depends_on = [module.site]
}

resource "google_cloud_run_v2_service_iam_member" "browser_caller" {
  for_each = toset(local.readers.module.STOREWRIGHT_BROWSER_URL)

  project  = var.project
  location = var.region
  name     = module.browser.service.name
  role     = "roles/run.invoker"
  member   = google_service_account.function[each.key].member
}
