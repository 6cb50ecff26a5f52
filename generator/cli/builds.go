package cli

import "github.com/spf13/cobra"

const buildsHelp = `Toolgen reads all of a package's files, whatever system it runs on.

A tool in x_linux.go, under //go:build pro, or in a file that imports "C" is
generated into a numbered file with the same constraint. A stub with the
opposite constraint takes its place in other builds:

  tools_gen.go     Tools(), and the tools that every build has
  tools_1_gen.go   //go:build pro    the tools under that tag
  tools_2_gen.go   //go:build !pro   the stub

So Tools() returns the right tools in every build, and you need no --tags. Two
tools may share a name if no build has both. A receiver has its Tools() method
wherever its type is declared. If all files of a package main have constraints,
it gets output only for those builds.

A directive in a _test.go file, or in a file that no platform compiles, is an
error. Files under //go:build ignore are not read, and neither are files whose
names start with "_" or ".".

When you need --tags

A tool's file may have no constraint, while a type or hook that it uses has one.
Toolgen reads such a file as for linux/amd64, with cgo and with the tags that
you give to --tags. It ignores GOOS, GOARCH, CGO_ENABLED and the tags in GOFLAGS,
so that everyone generates the same code.

  - If the type exists only under a tag, pass that tag to --tags, or give the
    tool's file the same constraint.
  - If each system or tag declares the type with the same JSON fields, there is
    nothing to do.
  - If their fields differ, it is an error. Declare the tool once for each, or
    choose one with --tags.
  - A type from another package is not checked in this way. If it differs
    between systems, as syscall.Stat_t does, give the tool's file a constraint.

An enum's values are the constants in files with the same constraint as its type.`

func buildsTopic() *cobra.Command {
	return &cobra.Command{Use: "builds", Short: "Build constraints and --tags", Long: buildsHelp}
}
