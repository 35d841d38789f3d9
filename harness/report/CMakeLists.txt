afield_sources(afield_harness)
afield_embed(afield_harness ReportPageFiles "page/*")
