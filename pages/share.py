from geotext.ui import context, sharing

study = context.header("Share what you found")
context.tabs(study, {"A report": sharing.report, "Links": sharing.manage_links})
