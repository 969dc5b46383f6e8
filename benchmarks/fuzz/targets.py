"""Each target: what must hold, the inputs that it starts from, and how long an input may grow."""

from benchmarks.fuzz import files, seeds, streams

TARGETS = {
    "restorer": (streams.restorer, seeds.replies, 200),
    "formulas": (streams.formulas, seeds.replies, 200),
    "arguments": (streams.arguments, seeds.tool_arguments, 200),
    "sse": (streams.sse, seeds.event_streams, 300),
    "cleaner": (streams.cleaner, seeds.logs, 1000),
    "messages": (files.messages, seeds.message_files, 4000),
    "documents": (files.documents, seeds.document_files, 2000),
    "word": (files.word, seeds.word_bodies, 4000),
    "workbook": (files.workbook, seeds.sheets, 4000),
}
