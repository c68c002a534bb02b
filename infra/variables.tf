variable "project" {
  description = "The Google Cloud project's id."
  type        = string
}

variable "region" {
  description = "Where the functions run and the data is kept. It cannot be changed later."
  type        = string
  default     = "europe-west1"
}

variable "scheduler_region" {
  description = "Where the tick is scheduled, if Cloud Scheduler is not offered in the region."
  type        = string
  default     = null
}

variable "name" {
  description = "What every resource's name starts with."
  type        = string
  default     = "storewright"

  validation {
    condition     = can(regex("^[a-z][a-z0-9-]{2,18}[a-z0-9]$", var.name))
    error_message = "Use 4 to 20 lower-case letters, digits and hyphens."
  }
}

variable "default_store" {
  description = "The store that the site's own address shows."
  type        = string
  default     = "sample"
}

variable "site_domain" {
  description = "Adds a load balancer and CDN, and serves each store at {storeId}.{site_domain}."
  type        = string
  default     = null
}

variable "store_domains" {
  description = "Stores' own domains. Each gets a certificate, and is served once it is proved or granted."
  type        = set(string)
  default     = []

  validation {
    condition     = length(var.store_domains) == 0 || var.site_domain != null
    error_message = "Stores' own domains need the load balancer. Set site_domain."
  }
}

variable "allowed_origins" {
  description = "Other sites' admin pages, which may call the functions."
  type        = list(string)
  default     = []
}

variable "secrets" {
  description = "For a setting such as GEMINI_API_KEY, the id of the Secret Manager secret that holds it."
  type        = map(string)
  default     = {}

  validation {
    condition     = length(setsubtract(keys(var.secrets), keys(local.readers.secrets))) == 0
    error_message = "The secrets are: ${join(", ", keys(local.readers.secrets))}."
  }
}

variable "settings" {
  description = "Plain settings, such as STOREWRIGHT_MARGIN. Each reaches the functions that read it."
  type        = map(string)
  default     = {}

  validation {
    condition     = length(setsubtract(keys(var.settings), keys(local.readers.settings))) == 0
    error_message = "The settings are: ${join(", ", keys(local.readers.settings))}."
  }
}

variable "max_instances" {
  description = "For each function. It bounds the bill."
  type        = number
  default     = 10
}

variable "pipeline" {
  description = "Lets the main branch of a GitHub repository (owner/name) deploy, with no key."
  type        = object({ repository = string, state_bucket = string })
  default     = null
}
