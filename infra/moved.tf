# Where an earlier state has the services, so that they are updated and not replaced.

moved {
  from = google_cloud_run_v2_service.function["admin"]
  to   = module.function["admin"].google_cloud_run_v2_service.this
}

moved {
  from = google_cloud_run_v2_service.function["agent"]
  to   = module.function["agent"].google_cloud_run_v2_service.this
}

moved {
  from = google_cloud_run_v2_service.function["demo"]
  to   = module.site["demo"].google_cloud_run_v2_service.this
}

moved {
  from = google_cloud_run_v2_service.function["mcp"]
  to   = module.function["mcp"].google_cloud_run_v2_service.this
}

moved {
  from = google_cloud_run_v2_service.function["site"]
  to   = module.site["site"].google_cloud_run_v2_service.this
}

moved {
  from = google_cloud_run_v2_service.function["uploads"]
  to   = module.function["uploads"].google_cloud_run_v2_service.this
}
