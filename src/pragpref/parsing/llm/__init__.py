"""Asking an LLM: a prompt and a pydantic type in, a validated value out.

To add a task, start at `task.py`, and see `tools/enrich.py` for a short example.

| Module | Job |
|---|---|
| `task`, `prompt` | What is asked, and the type of the reply |
| `call` | The one call: the cache first, then one request for each distinct question |
| `batches`, `journal` | The same through a provider's batch API |
| `parse_task`, `quotes`, `backend` | The task of parsing, and the backends built on it |
| `conversation`, `chat_format` | One question's requests, retries and validation |
| `clients`, `stub` | What sends one request |
| `limits`, `prices` | Rate limits and the spending cap |
| `answers`, `cache`, `migration` | Paid answers |
| `errors`, `classify` | What a failure means for its row and for the run |
"""
