# With a site domain: one load balancer and CDN for every store, in front of the site function.

locals {
  has_domain = var.site_domain != null
  balancers  = local.has_domain ? 1 : 0

  certificate_record = join("", [
    for proof in google_certificate_manager_dns_authorization.site :
    "${proof.dns_resource_record[0].name} CNAME ${proof.dns_resource_record[0].data}"
  ])
}

resource "google_compute_global_address" "site" {
  count = local.balancers

  project = var.project
  name    = "${var.name}-site"

  depends_on = [google_project_service.used]
}

resource "google_compute_region_network_endpoint_group" "site" {
  count = local.balancers

  project               = var.project
  region                = var.region
  name                  = "${var.name}-site"
  network_endpoint_type = "SERVERLESS"

  cloud_run {
    service = local.deployed.site.name
  }
}

resource "google_compute_backend_service" "site" {
  count = local.balancers

  project               = var.project
  name                  = "${var.name}-site"
  load_balancing_scheme = "EXTERNAL_MANAGED"
  enable_cdn            = true

  backend {
    group = google_compute_region_network_endpoint_group.site[0].id
  }

  cdn_policy {
    # The site marks demo pages and form answers as not to be kept.
    cache_mode = "USE_ORIGIN_HEADERS"
    cache_key_policy {
      include_host         = true
      include_protocol     = true
      include_query_string = true
    }
  }
}

# A wildcard certificate can be proved only through DNS.
resource "google_certificate_manager_dns_authorization" "site" {
  count = local.balancers

  project = var.project
  name    = "${var.name}-site"
  domain  = var.site_domain

  depends_on = [google_project_service.used]
}

resource "google_certificate_manager_certificate" "site" {
  count = local.balancers

  project = var.project
  name    = "${var.name}-site"

  managed {
    domains            = [var.site_domain, "*.${var.site_domain}"]
    dns_authorizations = [google_certificate_manager_dns_authorization.site[0].id]
  }
}

# One for each domain, so that a store whose DNS is late holds up no other.
resource "google_certificate_manager_certificate" "store" {
  for_each = var.store_domains

  project = var.project
  name    = "${var.name}-${substr(sha1(each.key), 0, 16)}"

  managed {
    domains = [each.key]
  }

  depends_on = [google_project_service.used]
}

resource "google_certificate_manager_certificate_map" "site" {
  count = local.balancers

  project = var.project
  name    = "${var.name}-site"

  depends_on = [google_project_service.used]
}

resource "google_certificate_manager_certificate_map_entry" "site" {
  count = local.balancers

  project      = var.project
  name         = "${var.name}-site"
  map          = google_certificate_manager_certificate_map.site[0].name
  matcher      = "PRIMARY"
  certificates = [google_certificate_manager_certificate.site[0].id]
}

resource "google_certificate_manager_certificate_map_entry" "store" {
  for_each = google_certificate_manager_certificate.store

  project      = var.project
  name         = each.value.name
  map          = google_certificate_manager_certificate_map.site[0].name
  hostname     = each.key
  certificates = [each.value.id]
}

resource "google_compute_url_map" "https" {
  count = local.balancers

  project         = var.project
  name            = "${var.name}-https"
  default_service = google_compute_backend_service.site[0].id
}

resource "google_compute_target_https_proxy" "site" {
  count = local.balancers

  project         = var.project
  name            = "${var.name}-https"
  url_map         = google_compute_url_map.https[0].id
  certificate_map = "//certificatemanager.googleapis.com/${google_certificate_manager_certificate_map.site[0].id}"
}

resource "google_compute_url_map" "http" {
  count = local.balancers

  project = var.project
  name    = "${var.name}-http"

  default_url_redirect {
    https_redirect = true
    strip_query    = false
  }

  depends_on = [google_project_service.used]
}

resource "google_compute_target_http_proxy" "site" {
  count = local.balancers

  project = var.project
  name    = "${var.name}-http"
  url_map = google_compute_url_map.http[0].id
}

resource "google_compute_global_forwarding_rule" "site" {
  for_each = local.has_domain ? {
    "80"  = google_compute_target_http_proxy.site[0].id
    "443" = google_compute_target_https_proxy.site[0].id
  } : {}

  project               = var.project
  name                  = "${var.name}-${each.key}"
  load_balancing_scheme = "EXTERNAL_MANAGED"
  ip_address            = google_compute_global_address.site[0].id
  port_range            = each.key
  target                = each.value
}
