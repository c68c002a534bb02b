# Cloud Build turns each vendored folder into an image, named by a digest of that folder.

locals {
  root = abspath("${path.module}/..")

  images = {
    for function in concat(keys(local.functions), ["browser"]) : function => format(
      "%s/%s:%s",
      google_artifact_registry_repository.images.registry_uri,
      function,
      sha1(jsonencode({
        for file in fileset("${local.root}/functions/${function}", "**") :
        file => filesha1("${local.root}/functions/${function}/${file}") if !strcontains(file, "__pycache__")
      })),
    )
  }
}

resource "google_artifact_registry_repository" "images" {
  project       = var.project
  location      = var.region
  repository_id = var.name
  format        = "DOCKER"

  cleanup_policies {
    id     = "old"
    action = "DELETE"
    condition {
      older_than = "30d"
    }
  }

  cleanup_policies {
    id     = "newest"
    action = "KEEP"
    most_recent_versions {
      keep_count = 5
    }
  }

  depends_on = [google_project_service.used]
}

resource "google_storage_bucket" "builds" {
  project                     = var.project
  name                        = "${var.project}-${var.name}-builds"
  location                    = var.region
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"
  force_destroy               = true

  lifecycle_rule {
    condition {
      age = 30
    }
    action {
      type = "Delete"
    }
  }

  depends_on = [google_project_service.used]
}

resource "google_service_account" "builder" {
  project      = var.project
  account_id   = "${var.name}-builder"
  display_name = "Builds Storewright's images"

  depends_on = [google_project_service.used]
}

resource "google_storage_bucket_iam_member" "builder" {
  bucket = google_storage_bucket.builds.name
  role   = "roles/storage.admin"
  member = google_service_account.builder.member
}

resource "google_artifact_registry_repository_iam_member" "builder" {
  project    = var.project
  location   = var.region
  repository = google_artifact_registry_repository.images.repository_id
  role       = "roles/artifactregistry.writer"
  member     = google_service_account.builder.member
}

resource "google_project_iam_member" "builder" {
  project = var.project
  role    = "roles/logging.logWriter"
  member  = google_service_account.builder.member
}

resource "terraform_data" "build" {
  for_each = local.images

  triggers_replace = each.value

  provisioner "local-exec" {
    working_dir = local.root
    command = join(" ", [
      "./vendor.sh --check ${each.key} &&",
      "gcloud builds submit functions/${each.key} --project ${var.project} --region ${var.region}",
      # The browser needs system packages, so it has a Dockerfile.
      each.key == "browser" ? "--tag ${each.value}" : "--pack image=${each.value}",
      "--service-account ${google_service_account.builder.name}",
      "--gcs-source-staging-dir ${google_storage_bucket.builds.url}/source",
      "--gcs-log-dir ${google_storage_bucket.builds.url}/logs",
    ])
  }

  depends_on = [
    google_artifact_registry_repository_iam_member.builder,
    google_project_iam_member.builder,
    google_storage_bucket_iam_member.builder,
  ]
}
