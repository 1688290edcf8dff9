"""The backends that ask a chat model: prompt, reply, cache, retries, pacing and spending."""
