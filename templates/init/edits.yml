## Edits to this release's notes. To use a line below, remove its "# ".
## Name a change by its PR's number, without the sign, or by a commit's id. Put text that
## holds a number sign or a bracket in quotes. The manual's page on editing has every key.
## Only what most needs a person is listed below; `relnotes edit --all` adds the rest.
##
## name: Hotfix v1.2.1
## base: v1.2.0
## 101: {title: {zh: 更好的标题, en: A better title}, labels: [bug, op], section: op}
## 102: {hide: true}
## 103: {show: true}
## 104: {note: Call load() instead}
## bullets:
##   - {title: Port the kernels, changes: [105, 106]}
## topics:
##   - {title: Faster start-up, intro: Half the time., section: system, changes: [107, 108]}
