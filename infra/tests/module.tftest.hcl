mock_provider "google" {
  override_during = plan

  mock_data "google_project" {
    defaults = { number = "1234" }
  }

  mock_resource "google_service_account" {
    defaults = {
      name   = "projects/shop-project/serviceAccounts/account@shop-project.iam.gserviceaccount.com"
      email  = "account@shop-project.iam.gserviceaccount.com"
      member = "serviceAccount:account@shop-project.iam.gserviceaccount.com"
    }
  }

  mock_resource "google_compute_global_address" {
    defaults = { address = "203.0.113.7" }
  }

  mock_resource "google_certificate_manager_dns_authorization" {
    defaults = { dns_resource_record = [{ name = "_acme.sites.example.", type = "CNAME", data = "proof.example." }] }
  }
}

override_resource {
  target          = google_service_account.tick
  override_during = plan
  values          = { email = "tick@shop-project.iam.gserviceaccount.com" }
}

override_resource {
  target          = google_service_account.browser
  override_during = plan
  values = {
    name  = "projects/shop-project/serviceAccounts/browser@shop-project.iam.gserviceaccount.com"
    email = "browser@shop-project.iam.gserviceaccount.com"
  }
}

variables {
  project = "shop-project"
}

run "a_project_alone" {
  command = plan

  assert {
    condition     = keys(local.deployed) == ["admin", "agent", "demo", "mcp", "site", "uploads"]
    error_message = "With no domain, the site is deployed a second time for the demo."
  }

  assert {
    condition = alltrue([
      for name, service in local.deployed :
      service.template[0].scaling[0].min_instance_count == 0
      && service.template[0].max_instance_request_concurrency > 1
      && service.template[0].containers[0].resources[0].cpu_idle == (name != "agent")
    ])
    error_message = "Everything scales to zero, and only the agent keeps its CPU between requests."
  }

  assert {
    condition     = local.deployed["agent"].template[0].timeout == "3600s"
    error_message = "A turn saves itself after 3,540 seconds, so its request must last longer."
  }

  assert {
    condition = [
      for name in ["site", "demo"] : one([
        for env in local.deployed[name].template[0].containers[0].env :
        env.value if env.name == "STOREWRIGHT_SITE_ENV"
      ])
    ] == ["prod", "demo"]
    error_message = "Each deployment of the site serves its own environment."
  }

  assert {
    condition     = keys(module.site) == ["demo", "site"] && !contains(keys(module.function), "site")
    error_message = "The site's services are deployed apart from the others, which wait for them."
  }

  assert {
    condition = (
      google_cloud_scheduler_job.tick.schedule == "* * * * *"
      && google_cloud_scheduler_job.tick.attempt_deadline == local.deployed.admin.template[0].timeout
      && google_cloud_scheduler_job.tick.http_target[0].http_method == "POST"
      && google_cloud_scheduler_job.tick.http_target[0].uri == "${output.admin_url}/admin/tick"
      && contains(keys(google_project_service.used), "cloudscheduler")
    )
    error_message = "Cloud Scheduler calls the tick each minute, and waits as long as it may take."
  }

  assert {
    condition = (
      google_cloud_scheduler_job.tick.http_target[0].oidc_token[0].audience == "${output.admin_url}/admin/tick"
      && google_cloud_scheduler_job.tick.http_target[0].oidc_token[0].service_account_email == "tick@shop-project.iam.gserviceaccount.com"
      && local.plain_settings.admin.STOREWRIGHT_TICK_ACCOUNT == "tick@shop-project.iam.gserviceaccount.com"
      && google_cloud_scheduler_job.tick.http_target[0].headers == null
    )
    error_message = "The job proves who it is with an ID token that the admin function expects, and holds no secret."
  }

  assert {
    condition     = output.mcp_url == "https://storewright-mcp-1234.europe-west1.run.app/mcp"
    error_message = "The MCP address is wrong."
  }

  assert {
    condition     = length(google_compute_global_forwarding_rule.site) + length(google_service_account.deployer) == 0
    error_message = "What costs money while idle, or grants rights, is there only when asked for."
  }

  assert {
    condition = (
      keys(google_firestore_field.exempt) == keys(local.kinds)
      && contains(keys(google_firestore_field.ordered), "customers")
      && contains(keys(google_firestore_field.searched), "serviceLogs")
      && contains(keys(google_firestore_field.expiring), "events")
      && !contains(keys(google_firestore_field.expiring), "documents")
    )
    error_message = "Indexes and times to live follow firestore.json."
  }
}

run "the_browser" {
  command = plan

  assert {
    condition = (
      !module.browser.service.invoker_iam_disabled
      && keys(google_cloud_run_v2_service_iam_member.browser_caller) == ["admin", "agent", "mcp"]
      && local.plain_settings.agent.STOREWRIGHT_BROWSER_URL == "https://storewright-browser-1234.europe-west1.run.app"
    )
    error_message = "Only the functions that run tools may call the browser."
  }

  assert {
    condition = (
      module.browser.service.template[0].service_account == "browser@shop-project.iam.gserviceaccount.com"
      && !contains(keys(google_project_iam_member.records), "browser")
      && !contains(keys(google_storage_bucket_iam_member.files), "browser")
      && toset([for env in module.browser.service.template[0].containers[0].env : env.name]) == toset(["FORWARDED_ALLOW_IPS", "STOREWRIGHT_SITE_URL"])
    )
    error_message = "The browser's account reads no store, and it is given no secret."
  }

  assert {
    condition = (
      module.browser.service.template[0].scaling[0].min_instance_count == 0
      && module.browser.service.template[0].max_instance_request_concurrency == 1
    )
    error_message = "The browser scales to zero, and no two looks run in one instance at once."
  }
}

run "everything" {
  command = plan

  variables {
    site_domain   = "sites.example"
    store_domains = ["shop.example"]
    pipeline      = { repository = "owner/name", state_bucket = "state" }
    secrets       = { for name in keys(jsondecode(file("settings.json")).secrets) : name => lower(name) }
    settings      = { for name in keys(jsondecode(file("settings.json")).settings) : name => "1" }
  }

  assert {
    condition = alltrue([
      for function, service in local.deployed :
      toset([for env in service.template[0].containers[0].env : env.name]) == toset(concat(
        ["FORWARDED_ALLOW_IPS"],
        [for name, readers in merge(values(local.readers)...) : name if contains(readers, function)],
      ))
    ])
    error_message = "Each function gets exactly the settings that settings.json gives it."
  }

  assert {
    condition = (
      [for key in keys(google_secret_manager_secret_iam_member.reader) : key if startswith(key, "site/")]
      == ["site/STOREWRIGHT_SECRET_KEY", "site/STOREWRIGHT_SMTP_URL"]
      && google_storage_bucket_iam_member.files["site"].role == "roles/storage.objectViewer"
    )
    error_message = "The site, which runs tenants' code, has no operator's token or model key, and changes no file."
  }

  assert {
    condition = (
      !contains(keys(local.deployed), "demo")
      && local.deployed["site"].ingress == "INGRESS_TRAFFIC_INTERNAL_LOAD_BALANCER"
      && google_compute_backend_service.site[0].cdn_policy[0].cache_key_policy[0].include_host
      && contains(google_certificate_manager_certificate.site[0].managed[0].domains, "*.sites.example")
      && google_certificate_manager_certificate_map_entry.store["shop.example"].hostname == "shop.example"
    )
    error_message = "With a domain, every store is behind the load balancer, under its own host name."
  }

  assert {
    condition     = local.plain_settings.admin.STOREWRIGHT_CERTIFICATE_RECORD == "_acme.sites.example. CNAME proof.example."
    error_message = "The doctor is told the certificate's DNS record."
  }

  assert {
    condition     = strcontains(google_iam_workload_identity_pool_provider.github[0].attribute_condition, "== \"owner/name\"")
    error_message = "Only the named repository may deploy."
  }
}

run "a_key_is_not_a_plain_setting" {
  command = plan

  variables {
    settings = { GEMINI_API_KEY = "pasted" }
  }

  expect_failures = [var.settings]
}

run "a_stores_domain_needs_the_load_balancer" {
  command = plan

  variables {
    store_domains = ["shop.example"]
  }

  expect_failures = [var.store_domains]
}
