package typetables

import (
	"bytes"
	"io"
	"iter"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// ## Results
//
// Each row is a function that was called through a toolset. Any of them may also return an `error` last.

// The result's JSON is `null`.
//
//toolgen:tool
func nothing() error { return nil }

// Values with no name are named after their types.
//
//toolgen:tool
func several() ([]user, int) { return []user{ann}, 7 }

// A bool with no name beside one value is taken to mean "found".
//
//toolgen:tool
func found() (user, bool) { return ann, true }

// False beside a zero value means that there is none.
//
//toolgen:tool
func missing() (user, bool) { return user{}, false }

// False beside a real value may mean something else, such as "not created", so the result makes no claim.
//
//toolgen:tool
func flagged() (user, bool) { return ann, false }

// Beside a list, the bool may mean "there are more".
//
//toolgen:tool
func listed() ([]user, bool) { return []user{ann}, true }

// Your names are kept. Below `//toolgen:use`, a bool named `ok` is treated as in the three `(user, bool)` rows, even beside a list,
// and one named `found` or `exists` is always written as `found`.
//
//toolgen:tool
func named() (owner user, created bool) { return ann, false }

// The function and the channel are left out. An interface is written by encoding/json, and left out if that fails. An `error` is its message.
//
//toolgen:tool
func partlyUnfit() job { return job{Err: errMissing} }

// An exported `error` field that is not part of the JSON fails the call. In a stream's item, such as minio's, any such field does.
//
//toolgen:tool
func carried() object { return object{Err: errMissing} }

// A type with no exported fields and a `Result() (…, error)` method, as go-redis has, stands for what that method returns.
//
//toolgen:tool
func held() *stringCmd { return &stringCmd{"hello"} }

// A type with only `Err()` counts as an `error`. It is refused if it also has a method such as `Scan`, `Decode`, `Next`, `Close` or `Stop`.
//
//toolgen:tool
func heldError() *statusCmd { return &statusCmd{errMissing} }

// A struct with no exported fields and a `String` method, such as pgx's `CommandTag`, is that text, unless it has `Close` or `Err`.
//
//toolgen:tool
func text() commandTag { return commandTag{"UPDATE 1"} }

// ## Streams and readers
//
// A stream is read into a list and then stopped, by its `Stop` or `Close` method if it has one. The function's context is cancelled too.
// Go cannot end a producer that is blocked and heeds neither of these.
// An error from the stream fails the call. toolgen refuses a stream that the caller must send on, and a stream beside other values.

// An `iter.Seq2[T, error]` works the same way.
//
//toolgen:tool
func sequence() iter.Seq[user] { return slices.Values([]user{ann}) }

// Any other `iter.Seq2` gives pairs.
//
//toolgen:tool
func pairs() iter.Seq2[string, int] { return maps.All(map[string]int{"a": 1}) }

// A `<-chan error` may follow the channel, and so may a `func()` that stops it. A channel that the function made, or that can be stopped,
// is drained afterwards so that its sender can end. Any other may be a shared queue, and loses only the items that are returned.
//
//toolgen:tool
func channel() <-chan user { return channelOf(ann) }

// This type has `Recv() (T, error)`, which ends with `io.EOF`. A type with `ResultChan()` is a stream too.
// So is one with `Err()` and one of these pairs: `Receive` and `Msg`, `Next` and `Current`, or `Next` and `Value`.
//
//toolgen:tool
func received() *grpcStream { return &grpcStream{channelOf(ann)} }

// A type with a `Read` method and no exported fields is read and closed. Beside other values, the text has the result's name, or else `content`.
//
//toolgen:tool
func reader() io.Reader { return strings.NewReader("hello") }

// What is not UTF-8 text is attached as media.
//
//toolgen:tool
func image() io.Reader { return bytes.NewReader([]byte("\x89PNG")) }

// ## HTTP responses
//
// A result that is or embeds an `http.Response` is left out, and its body is closed. So is a later result whose type is named `…Response`
// and has one in a field. A first result is left out only if its type is named `Response` or `APIResponse`. An `http.Header` is left out
// in the same way, unless it is a named result of an annotated function.

// The function has a `page` parameter. The fields that lead to a next page are `NextPage`, `NextPageToken`, `NextToken`, `ContinuationToken`,
// `NextCursor`, `Cursor`, `After`, `NextOffset`, `NextLink`, `NextURL` and `NextPageURL`.
//
//toolgen:tool
//toolgen:param page default=1
func paged(page int) ([]user, *apiResponse) { return []user{ann}, &apiResponse{NextPage: page + 1} }

// A response that is the only value gives its body, as a reader does.
//
//toolgen:tool
func body() *http.Response { return response(200, strings.NewReader("hello")) }

// A status of 400 or more fails the call.
//
//toolgen:tool
func failed() *http.Response { return response(403, strings.NewReader("no entry")) }

// It does not if the function has made a value of the response.
//
//toolgen:tool
func judged() (bool, *http.Response) { return false, response(404, http.NoBody) }
