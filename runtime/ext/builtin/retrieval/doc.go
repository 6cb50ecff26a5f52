// Package retrieval has the tools rag_ingest and rag, which store documents and find passages in them, and memory,
// which keeps facts from one run to the next.
//
// The store is by default one SQLite file, which needs no set-up, may be shared by several processes, and keeps what
// was stored through a kill. Its search by vectors compares with every one. For more, use PostgreSQL with pgvector 0.8
// or later, where each collection has an HNSW index; a search with a filter is exact there too. The tables begin with
// retrieval_, and are created on first use.
//
// With no embedder, search is by words: case, accents and English endings are ignored, and a passage needs only one of
// the query's words. With one, the rankings by words and by vectors are merged. Scores compare the passages of one
// result, and no more. A collection keeps to the model of its first vectors, and what was stored without an embedder is
// found by words alone until it is stored again. The embedder's client has not been run against a live service.
//
// rag_ingest reads .pdf, .csv and .tsv, Markdown, HTML without its markup, and any other text in UTF-8, Windows-1252, or
// UTF-16 with a byte-order mark. A source has at most 16 MiB of
// text. It replaces the source of the same id all at once or not at all. Every scope shares a collection. The
// configured filter of rag always holds, and the model's can only narrow it; but a model that has rag_ingest chooses
// the metadata of what it stores.
//
// Memory is apart for each namespace, and within it for each user that the host names with runtime.WithScope or that an
// MCP server's token identifies. One person's own command line and stdio server, whose scope is runtime.Local, have one
// memory between them. Any other call fails, and ends an agent's run with runtime.ErrNoOwner. An expired fact is never
// returned, and is deleted at the next write.
package retrieval

//go:generate toolgen
