# Cloud Run services, because the Cloud Functions resource cannot keep the CPU on between requests.

locals {
  # All but the site may decode a picture of 100 megapixels.
  functions = {
    admin   = { memory = "2Gi", concurrency = 40, timeout = 300 }
    agent   = { memory = "2Gi", concurrency = 80, timeout = 3600 }
    mcp     = { memory = "2Gi", concurrency = 40, timeout = 300 }
    site    = { memory = "1Gi", concurrency = 80, timeout = 60 }
    uploads = { memory = "2Gi", concurrency = 8, timeout = 900 }
  }

  # With no domain, the default store's demo needs a second deployment to have an origin of its own.
  function_of = merge({ for name in keys(local.functions) : name => name }, local.has_domain ? {} : { demo = "site" })

  services = {
    for name, function in local.function_of : name => merge(local.functions[function], {
      project       = var.project
      region        = var.region
      name          = "${var.name}-${name}"
      account       = google_service_account.function[function].email
      image         = local.images[function]
      max_instances = var.max_instances
      settings      = merge(local.plain_settings[function], name == "demo" ? { STOREWRIGHT_SITE_ENV = "demo" } : {})
      secrets       = local.secret_settings[function]
      # A way around the load balancer would let a visitor make up their address.
      ingress = name == "site" && local.has_domain ? "INGRESS_TRAFFIC_INTERNAL_LOAD_BALANCER" : "INGRESS_TRAFFIC_ALL"
      # A turn goes on after its response has ended.
      keeps_cpu = name == "agent"
    })
  }

  deployed = { for name, each in merge(module.site, module.function) : name => each.service }
}

module "site" {
  source   = "./service"
  for_each = toset([for name, function in local.function_of : name if function == "site"])

  service = local.services[each.key]

  depends_on = [
    terraform_data.build,
    google_project_iam_member.records,
    google_secret_manager_secret_iam_member.reader,
    google_secret_manager_secret_version.first,
    google_service_account_iam_member.signing,
    google_storage_bucket_iam_member.files,
  ]
}

module "function" {
  source   = "./service"
  for_each = toset([for name, function in local.function_of : name if function != "site"])

  service = local.services[each.key]

  # These may write a newer format, which an older site could not read.
  depends_on = [module.site]
}
