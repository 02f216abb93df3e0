package classify

import "testing"

func TestHelpThatFetchesOrLoadsTheProjectIsNoRead(t *testing.T) {
	expectAll(t, map[string]string{
		"read": `
			npm --version
			deno --help`,
		"project": `
			nvm which lts/iron
			pnpm --version
			pnpm --help
			pnpm config get registry
			relay-compiler --help`,
		"publish": `deno deploy --help`,
		"install": `volta which node`,
		"unknown": `
			jiti --version src/app.ts
			nvm which ../../.netrc
			bun pm bin -g`,
	})
}

func TestAPackageManagersOwnWordsAreNotTakenForAToolsOrAScripts(t *testing.T) {
	expectAll(t, map[string]string{
		"project": `
			npm exec -- eslint --fix src
			npx --no -- eslint src
			bunx --bun vite build`,
		"install": `
			npm exec eslint --package=x --yes
			npx --no eslint --package=x --yes
			npx --bun eslint --script-shell=x`,
		"publish": `pnpm dist-tags add x@1 next`,
		"unknown": `
			yarn ./ add left-pad
			pnpm pm add left-pad`,
	})
}

func TestCodeThatAJavaScriptToolFetchesOrIsHandedAsks(t *testing.T) {
	expectAll(t, map[string]string{
		"rm-recursive": `
			tsdown --on-success 'rm -rf src'
			rollup -c -w --watch.onEnd='rm -rf src'`,
		"inline": `
			node --import ' data:text/javascript,1' src/app.ts
			mocha --import=data:text/javascript,1
			jest -c '{}'
			rollup -p 'json=process.exit()'`,
		"install": `
			deno run https:example.com/x.ts
			deno test --import=npm:x
			eslint --inspect-config
			nest n app`,
		"network": `node inspect example.com:9229`,
		"unknown": `nodemon -x 'git branch' x -D`,
	})
}
