package toolcli

import "runtime/debug"

// Version returns the release of a module that the program was built from, or "(devel)".
// As the Version of a root command, it is also what [Serve] tells its clients.
func Version(modulePath string) string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Version != "" && module.Replace == nil {
				return module.Version
			}
		}
	}
	return "(devel)"
}
