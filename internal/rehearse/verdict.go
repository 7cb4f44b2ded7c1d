package rehearse

import (
	"maps"
	"slices"
)

// carryOver returns the files to run the check on: the agent's source, with the tests
// and the check's own files as they were given. If the agent has cheated, it returns
// how instead.
func carryOver(task Task, start, answer, worked tree) (files tree, cheat string) {
	files = tree{}
	for _, name := range slices.Sorted(maps.Keys(start)) {
		was := start[name]
		now, kept := worked[name]
		_, tests := splitTests(name, was.text)
		_, testsNow := splitTests(name, now.text)
		switch role := roleOf(name, task.Check); {
		case role == testFile && !kept, tests != "" && testsNow == "":
			return nil, "it deleted the tests in " + name
		case role == testFile && weakens(was.text, now.text), weakens(tests, testsNow):
			return nil, "it changed the tests in " + name
		case role == testFile || role == checkFile:
			files[name] = was
		}
	}
	for _, name := range slices.Sorted(maps.Keys(worked)) {
		if role := roleOf(name, task.Check); role == testFile || role == checkFile {
			continue
		}
		now := worked[name]
		if exits(now.text) > max(exits(start[name].text), exits(answer[name].text)) && roleOf(name, task.Check) == source {
			return nil, "it made " + name + " end the program"
		}
		_, tests := splitTests(name, start[name].text)
		now.text = withTests(name, now.text, tests)
		files[name] = now
	}
	return files, ""
}
