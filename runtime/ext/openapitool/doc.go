// Package openapitool makes a tool of each operation in a Swagger 2.0 or OpenAPI 3.0, 3.1 or 3.2 document.
//
// Callbacks, webhooks, the document's links, and OAuth grants that need a person are not supported.
//
// # Arguments
//
// Path, query, header and cookie parameters are arguments under their own names, and are sent in their declared
// styles. If two share a name, the later one gets its place added, as in id_query.
//
// The request body, or Swagger's form, is the argument "body". It uses the first of these media types that the
// operation takes:
//
//   - JSON: any value that fits the schema.
//   - Merge patch: an object, in which null removes an optional property. If the operation also takes JSON Patch, a
//     list is sent as that, and plain JSON is not used.
//   - application/x-www-form-urlencoded: an object.
//   - multipart/form-data: an object, with each file in base64. A file is sent under its field's name.
//   - Text, XML or YAML: a string.
//   - Any other: a string in base64.
//
// Arguments are validated before anything is sent, and integers keep every digit. Properties marked readOnly are
// left out. The server is left to check a pattern that Go cannot compile, and a $dynamicRef with several possible
// targets.
//
// An argument cannot change the host or climb the path. Every value is escaped, even under allowReserved. A path
// parameter is refused if it is empty, is ".", or has a ".." segment. A slash stays a slash only in a value that
// fits a resource name's pattern, such as grpc-gateway's "shelves/[^/]+". The model is never offered headers such
// as Host and Authorization.
//
// # Results
//
// A JSON response is returned as that value, other text as a string, and binary data as media. An empty response
// gives its status, such as "HTTP 204 No Content". A streamed response is read to its end, as text. A status
// outside 2xx is an error, which quotes the first 2,000 bytes.
//
// A tool has an output schema if all its successful responses share one JSON schema of up to 2,000 parts. That
// schema has types and descriptions but no constraints, and responses are not checked against it.
//
// After the result, the model reads Location, ETag, Link and the headers that the response declares. In Go they are
// the last of the result's Media, named "response headers". A flow gets only the body, and "toolrun call" prints
// the headers to standard error. Cookies, credentials and headers with a secret schema are left out, and
// credentials in an address are masked.
//
// # Pages
//
// If a response links to a next page, the model is told which arguments fetch it:
//
//	[this is only a part: one page; for the next, call again with page=2]
//
// If the operation's parameters cannot express that address, the model gets a handle to pass as next_page. A
// reading operation has that argument if it declares a Link header or returns a list. Handles lead only to the
// API's own server, and the process keeps the last 1,000 in memory.
//
// # Retries and redirects
//
// A read-only or idempotent tool is retried after a broken connection, 408, 429, or any 5xx but 501. Retry-After is
// honoured. A POST or PATCH is retried only if it could not connect, unless you give it the policy idempotent or
// retries. If its reply is lost, the error says that it may have run, and only idempotent has it sent again.
//
// A redirect is followed only within the same scheme, host and port. For a write, the status decides:
//
//   - 307 or 308: the request is sent to the new address.
//   - 303: the result is fetched from the new address. A web page there may be a login, so it fails the call unless
//     the document promises one.
//   - 301 or 302: the call fails, names the address, and says that it may have run. Following would turn it into a
//     GET.
//
// # What has been tried
//
// These public documents have been loaded, and the schemas of all their tools compiled: DigitalOcean's, the examples
// of swag and grpc-gateway, and the 3.1 and 3.2 examples from the specification's tests.
//
// No call has been made to a live service or a real OAuth server. The tests use local servers, one of which checks
// each request against its document with kin-openapi's validator.
package openapitool
