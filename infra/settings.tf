# Which setting reaches which function. The tests hold settings.json to what the code reads.

locals {
  readers = jsondecode(file("${path.module}/settings.json"))

  # Cloud Run's addresses can be known in advance, so the functions can be told of each other.
  urls = {
    for name in concat(keys(local.functions), ["browser", "demo"]) :
    name => "https://${var.name}-${name}-${data.google_project.this.number}.${var.region}.run.app"
  }
  site_url = local.has_domain ? "https://${var.default_store}.${var.site_domain}" : local.urls.site

  plain_values = merge(var.settings, {
    STOREWRIGHT_FIRESTORE_PROJECT  = var.project
    STOREWRIGHT_FIRESTORE_DATABASE = google_firestore_database.records.name
    STOREWRIGHT_BUCKET             = google_storage_bucket.files.name
    STOREWRIGHT_DEFAULT_STORE      = var.default_store
    STOREWRIGHT_ADMIN_URL          = local.urls.admin
    STOREWRIGHT_AGENT_URL          = local.urls.agent
    STOREWRIGHT_MCP_URL            = local.urls.mcp
    STOREWRIGHT_UPLOADS_URL        = local.urls.uploads
    STOREWRIGHT_BROWSER_URL        = local.urls.browser
    STOREWRIGHT_SITE_URL           = local.site_url
    STOREWRIGHT_DEMO_URL           = local.has_domain ? "" : local.urls.demo
    STOREWRIGHT_SITE_DOMAIN        = local.has_domain ? var.site_domain : ""
    STOREWRIGHT_ALLOWED_ORIGINS    = join(",", concat([local.urls.admin], var.allowed_origins))
    STOREWRIGHT_SITE_ENV           = "prod"
    STOREWRIGHT_PROXY_HOPS         = local.has_domain ? "2" : "1"
    STOREWRIGHT_TICK_ACCOUNT       = google_service_account.tick.email
    STOREWRIGHT_SITE_IP            = join("", google_compute_global_address.site[*].address)
    STOREWRIGHT_CERTIFICATE_RECORD = local.certificate_record
  })

  plain_settings = {
    for function in concat(keys(local.functions), ["browser"]) : function => {
      for name, value in local.plain_values : name => value
      if contains(merge(local.readers.module, local.readers.settings)[name], function)
    }
  }

  secret_ids = merge(var.secrets, { for name, secret in google_secret_manager_secret.generated : name => secret.secret_id })

  secret_settings = {
    for function in keys(local.functions) : function => {
      for name, id in local.secret_ids : name => id
      if contains(merge(local.readers.generated, local.readers.secrets)[name], function)
    }
  }
}
