"""OpenAI's two wire formats: Responses for OpenAI itself, and Chat Completions for everyone else."""
