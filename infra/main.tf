terraform {
  # Write-only arguments keep the generated secrets out of the state.
  required_version = ">= 1.11"

  required_providers {
    google = { source = "hashicorp/google", version = "~> 7.0" }
    random = { source = "hashicorp/random", version = "~> 3.7" }
  }
}

data "google_project" "this" {
  project_id = var.project
}

resource "google_project_service" "used" {
  for_each = toset(concat(
    ["artifactregistry", "cloudbuild", "cloudscheduler", "firestore", "iam", "iamcredentials", "run", "secretmanager", "storage"],
    local.has_domain ? ["certificatemanager", "compute"] : [],
    var.pipeline == null ? [] : ["cloudresourcemanager", "sts"],
  ))

  project            = var.project
  service            = "${each.key}.googleapis.com"
  disable_on_destroy = false
}
