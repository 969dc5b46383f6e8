"""Running the application under uvicorn, in one process or in several."""
