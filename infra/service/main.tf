# One Cloud Run service. It is a module so that one set of them can wait for another.

terraform {
  required_providers {
    google = { source = "hashicorp/google", version = "~> 7.0" }
  }
}

variable "service" {
  type = object({
    project       = string
    region        = string
    name          = string
    ingress       = string
    account       = string
    image         = string
    memory        = string
    concurrency   = number
    timeout       = number
    max_instances = number
    keeps_cpu     = bool
    settings      = map(string)
    secrets       = map(string)
    is_private    = optional(bool, false)
    environment   = optional(string)
  })
}

resource "google_cloud_run_v2_service" "this" {
  project             = var.service.project
  location            = var.service.region
  name                = var.service.name
  deletion_protection = false

  # A public function checks its own tokens.
  invoker_iam_disabled = !var.service.is_private
  ingress              = var.service.ingress

  template {
    service_account                  = var.service.account
    execution_environment            = var.service.environment
    timeout                          = "${var.service.timeout}s"
    max_instance_request_concurrency = var.service.concurrency

    scaling {
      min_instance_count = 0
      max_instance_count = var.service.max_instances
    }

    containers {
      image = var.service.image

      resources {
        limits            = { cpu = "1", memory = var.service.memory }
        startup_cpu_boost = true
        cpu_idle          = !var.service.keeps_cpu
      }

      dynamic "env" {
        for_each = var.service.settings
        content {
          name  = env.key
          value = env.value
        }
      }

      dynamic "env" {
        for_each = var.service.secrets
        content {
          name = env.key
          value_source {
            secret_key_ref {
              secret  = env.value
              version = "latest"
            }
          }
        }
      }

      # Or a request would seem to have come over plain HTTP.
      env {
        name  = "FORWARDED_ALLOW_IPS"
        value = "*"
      }
    }
  }
}

output "service" {
  value = google_cloud_run_v2_service.this
}
