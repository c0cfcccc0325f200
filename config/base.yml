# What suits any project: sections by type of change. The other presets extend it.
extends: none

long_lived_branches: [main, master, develop, dev, 'release/*', 'releases/*', 'release-[0-9]*']

# docs/conventions/landing.md has an example of each row.
merges:
  forms:
    # Gitee. Its end would pass for another forge's squash.
    - {forge: Gitee, first: true, needs: '!', subject: '^!(?P<number>[1-9]\d*) (?P<title>.*)',
       body: '^Merge pull request !\d+ from (?P<owner>[^/\n]+)/(?P<branch>\S+)'}
    - {forge: Gitee, first: true, needs: '!', subject: '^!(?P<number>[1-9]\d*) (?P<title>.*)'}
    # GitHub, and the bots that merge for it
    - {forge: GitHub, needs: 'Merge pull request #', title: body,
       subject: '^Merge pull request #(?P<number>\d+) from (?:(?P<owner>[^/:\s]+)[/:])?(?P<branch>\S+)(?: \[.{1,20}\])?$'}
    - {forge: GitHub, needs: ' merge of #', title: body, joins: true,
       subject: '^(?i:auto) merge of #(?P<number>\d+) ', body: '\A\s*Rollup of \d+ pull requests'}
    - {forge: GitHub, needs: ' merge of ', title: body,
       subject: '^(?i:auto|rollup) merge of (?P<project>[\w.-]+/[\w.-]+)?#(?P<number>\d+)(?: ?[-:] (?:(?P<owner>[^/:\s]+)(?:/[^/:\s]+)?[/:])?(?P<branch>[^\s,]+)|$)'}
    - {forge: GitHub, needs: 'Merge #', batch: true, subject: '^Merge #\d+(?: #\d+)+$',
       body: '^(?P<number>\d+): (?P<title>.*) r=\S++ a=\S++$'}
    - {forge: GitHub, needs: 'Merge #', subject: '^Merge #(?P<number>\d+)$',
       body: '^\d+: (?P<title>.*) r=\S++(?: a=\S++)?$'}
    - {forge: GitHub, needs: 'Merge ', title: body,
       subject: '^Merge (?:PR |pull request |(?P<project>[\w.-]+/[\w.-]+))?#(?P<number>\d+)(?:: (?P<title>.+)| into \S+)?$'}
    - {forge: GitHub, needs: 'PR #', subject: '^PR #\d+: (?P<title>.+)',
       body: '^Imported from GitHub PR (?P<project>\S+)/pull/(?P<number>\d+)'}
    - {forge: GitHub, needs: "Merge '", subject: "^Merge '(?P<title>.+)' from ",
       body: '^Closes (?P<project>[\w.-]+/[\w.-]+)?#(?P<number>\d+)$'}
    - {forge: GitHub, needs: ' #', subject: '^[a-z]+ #(?P<number>\d+) (?P<title>.+) \([^()]+\)$',
       body: '^This PR was (?:merged|squashed|submitted) '}
    - {forge: GitHub, subject: '[(（] ?(?:[#＃]|GH-|PR ?#)(?P<number>[1-9][0-9]{0,17}) ?[)）](?: ?\[(?i:skip ci|ci skip)\]|[.。])?$'}
    # A security advisory's private fork
    - {needs: 'Merge ', labels: [security], subject: '^Merge (?:commit from fork|pull request from GHSA-[\w-]+)$',
       body: '\A\s*+(?:\* )?(?P<title>(?![\w-]+-[Bb]y: ).*)'}
    - {needs: Copybara, subject: '^Copybara import of the project:?$',
       body: '^(?:[ \t]*+(?:- )?[0-9a-f]{7,64} by .*:\n|\A(?!\s*+(?:--|- |[0-9a-f]{7,64} by |[\w-]+Id: )))\s{0,9}+(?P<title>.+)'}
    # The trailers of tools that push a PR's commits themselves
    - {forge: GitHub, needs: /pull/,
       body: '^(?i:PR(?:-URL)?:|Pull[ -]Request(?:[ -]resolved)?:|Closes:?|Merge[sd]:?|\(Merged from|COPYBARA_INTEGRATE_REVIEW=) *+<?(?P<project>https?://\S+)/pull/(?P<number>\d+)(?:/?[>).]?[ \t]*$| from )'}
    - {forge: GitHub, needs: '#',
       body: '^(?:PR-URL: |PR Close |(?:GitHub-)?Pull[ -][Rr]equest(?: resolved)?: )(?P<project>[\w.-]+/[\w.-]+)?#(?P<number>\d+)[ \t]*$'}
    - {forge: GitHub, needs: Closes, body: '^Closes:? #(?P<number>\d+)(?: from [\w-]+/\S++(?: and squashes .*)?$|\nApproved by: |\.\n\nPiperOrigin-RevId: )'}
    # Apache's projects keep their issues in Jira, so a number is a PR's.
    - {forge: GitHub, needs: '-', subject: '^(?=\[?[A-Z]+-\d)', body: '^This closes #(?P<number>\d+)\.?$'}
    # GitLab
    - {forge: GitLab, needs: "Merge branch '", title: body, subject: "^Merge branch '(?P<branch>[^']+)' into '",
       body: '^See merge request (?P<project>\S*?)(?:!|(?:/-)?/merge_requests/)(?P<number>\d+)$'}
    - {forge: GitLab, needs: See merge request,
       body: '^See merge request (?P<project>\S*?)(?:!|(?:/-)?/merge_requests/)(?P<number>\d+)$'}
    - {forge: GitLab, needs: 'Part-of: ', body: '^Part-of: <?(?P<project>\S+?)(?:/-)?/merge_requests/(?P<number>\d+)>?$'}
    # Gitea and Forgejo, which name an owner only for a fork
    - {forge: Gitea, needs: "Merge pull request '",
       subject: '^Merge pull request ''(?P<title>.*)'' \([#!](?P<number>\d+)\) from (?P<owner>[^/:\s]+(?=/[^:\s]+:)|)(?:/[^:\s]+:)?(?P<branch>\S+) into \S+$'}
    - {forge: Gitea, subject: '[(（] ?[#＃!](?P<number>[1-9][0-9]{0,17}) ?[)）](?: ?\[(?i:skip ci|ci skip)\]|[.。])?$'}
    - {forge: Gitea, needs: /pulls/, body: '^(?:Reviewed-on|Pull Request): (?P<project>\S+)/pulls/(?P<number>\d+)$'}
    # Azure DevOps
    - {forge: Azure, needs: 'Merged PR ', subject: '^Merged PR (?P<number>\d+): (?P<title>.+)'}
    - {forge: Azure, needs: 'Merge pull request ', title: body,
       subject: '^Merge pull request (?P<number>\d+) from (?P<branch>\S+) into \S+$'}
    # Bitbucket Cloud, then Data Center
    - {forge: Bitbucket, needs: 'Merged in ', title: body,
       subject: '^Merged in (?P<branch>\S+) \(pull request #(?P<number>\d+)\)$'}
    - {forge: Bitbucket, needs: 'Pull request #', subject: '^Pull request #(?P<number>\d+): (?P<title>.+)',
       body: '^Merge in \S+ from (?P<branch>\S+) to |\Z'}
    - {forge: Bitbucket, needs: 'Merge pull request #', title: body,
       subject: '^Merge pull request #(?P<number>\d+) in \S+ from (?P<branch>\S+) to \S+$'}
  not_titles:
    - '^(?:[\w-]+-(?i:by|(?:rev)?id|url)|Differential Revision|Reviewed-on): |^[A-Z]+_[A-Z_]+='
    - '^(?:See merge request \S+$|\* (?:\S+:$|commit ''))'
  syncs:
    - '(?i)^(?=.*(?<![a-z])(?:sync(?:ed|hroni[sz]e)?|merge|mergeback|forward.?port)(?![a-z])|.*(?:同步|合并)).*(?<![a-z])(?:main|master|develop|dev|trunk|upstream|stable|release|v?\d\.[\dx])(?![a-z])'
  upstream:
    - '^Merge (?:remote-tracking )?branch ''(?:(?:refs/)?(?:remotes/)?upstream/|[\w-]+:)'
  imports:
    - '^git-subtree-dir: |\AAdd ''[^'']+'' from commit ''|\AMerge commit ''\w+'' as '''
    - '(?i)\A.*\bsubtree[ _-](?:update|sync|pull|merge)|\A(?:merge|sync|update|pull) (?:\S+ ){0,2}subtree\b'
    - '\AMerge ref ''\S+'' from [\w.-]+/[\w.-]+$'

labels:
  types: [bug, feature, enhancement, performance, refactor, purge, documentation,
          dependencies, revert, security, style, chore, deprecation]
  breaking: [breaking]
  show: extra
  # Conventional Commits' own types, and the ways people spell the first two.
  prefixes: [feat, fix, docs, style, refactor, perf, test, build, ci, chore, revert,
             feature, bugfix, fixbug, hotfix]
  not_labels:
    - '(?:releases?/)?v?\d+(?:\.[\dx]+)+[\w.-]{0,12}|main|master|develop'  # a branch
    - '(?:release|rel|stable|branch|maint(?:enance)?|support|lts)[-/_ ]?(?:branch\.[a-z]{0,8}|v)?\d[\w./-]{0,30}|v?\d[\d.x]{0,12} (?:backport|lts)'
    - 'wip|draft|dnm|do not merge|(?:skip ci|ci skip)'                      # a status
    - '(?:cherr?y[-_ ]?pick(?:ed)?|back-?port)(?:\W.{0,60})?'
  aliases:
    bug: [fix, fixes, bugs, bug fix, bug fixes, fix bug, hotfix, 'type: bug', kind/bug, 修复]
    feature: [feat, features, new feature, new features, 'type: feature', kind/feature, 新功能, 新增]
    enhancement: [enhance, improvement, improvements, 优化]
    performance: [perf, 性能优化]
    refactor: [refactoring, 重构]
    documentation: [doc, docs, readme, 文档]
    dependencies: [deps, deps-dev, dependency]
    test: [tests, testing, ut, unit test, 测试]
    breaking: [breaking change, breaking changes, bc breaking, 不兼容]

titles:
  # The first form whose type is known decides. With the group `sure`, any type does.
  forms:
    # fix(vm)!: text, and BUG,MAINT: text. Without a scope, `ref:` may be a place or a reference.
    - '(?!(?-i:[Rr]ef) ?[:：])(?P<type>[^\W\d_][\w-]{0,24}+(?: ?[,/+&] ?[\w.*-]{1,40}+){0,5}) ?(?:[(（](?P<scope>[^()（）]{0,1000})[)）])? ?(?P<bang>[!！])? ?[:：](?![:/])\s*'
    # [fix](vm)! text
    - '\[(?P<type>\w{1,24})\]\((?P<scope>[\w,-]{1,1000})\)(?P<bang>!)?(?P<sure>:)?\s*'
    # ENH Text
    - '(?-i:(?P<type>ENH|FEA|FIX|MNT|MAINT|DOC|TST|BLD|PERF|CLN)) (?:- )?'
  leads:
    # An emoji or its code, perhaps with gitmoji's (scope):
    - '(?P<mark>:[\w+-]{1,40}:|(?-i:[^\w\s -~‘-‟、-】！-～])\ufe0f?(?:\u200d.\ufe0f?)*+) ?(?:\((?P<scope>[^()]{1,1000})\):|:(?= ))? ?'
    # A ticket
    - '\(?(?:[a-z]\w{1,15}[-#]|#)\d{1,9}\b\)? ?[-:：|,/–]? ?'
  # A word in capitals matches only in capitals. The emoji are gitmoji's.
  types:
    breaking: 'breaking 💥 :boom:'
    feature: 'features FEA NF 新增 新功能 ✨ :sparkles: 🎉 :tada: 🚩 :triangular_flag_on_post:
      👔 :necktie: ✈️ :airplane:'
    bug: 'bug fixes fixed regr BF 修复 🐛 :bug: 🚑️ :ambulance: 🩹 :adhesive_bandage: 🥅 :goal_net:
      👽️ :alien: ✏️ :pencil2:'
    security: 'security SEC 🔒️ :lock: 🛂 :passport_control:'
    performance: 'performance ⚡️ :zap: 🧵 :thread:'
    enhancement: 'enh enhance enhancement improve improvement UX 优化 💄 :lipstick: 🚸 :children_crossing:
      ♿️ :wheelchair: 🌐 :globe_with_meridians: 💬 :speech_balloon: 📱 :iphone: 💫 :dizzy: 🔍️ :mag:
      🦺 :safety_vest: 🩺 :stethoscope: 📈 :chart_with_upwards_trend: 🔊 :loud_sound: 🔇 :mute:
      🗃️ :card_file_box: 🍱 :bento: 🥚 :egg: 🦖 :t-rex:'
    deprecation: 'depr deprecation DEP 🗑️ :wastebasket:'
    refactor: 'refactoring cleanup cln ref RF 重构 ♻️ :recycle: 🏗️ :building_construction: 🚚 :truck:'
    purge: '🔥 :fire: ⚰️ :coffin:'
    revert: 'REV ⏪️ :rewind:'
    documentation: 'doc documentation readme NEP 文档 📝 :memo: :pencil: 📚 :books: 💡 :bulb:
      📄 :page_facing_up: 👥 :busts_in_silhouette:'
    dependencies: 'deps dep deps-dev dependency dependencies ⬆️ :arrow_up: ⬇️ :arrow_down: 📌 :pushpin:
      ➕ :heavy_plus_sign: ➖ :heavy_minus_sign:'
    test: 'tests tst unittest BENCH 测试 ✅ :white_check_mark: 🧪 :test_tube: 🤡 :clown_face:
      📸 :camera_flash:'
    build: 'bld WHL 📦️ :package: 🔨 :hammer:'
    ci: '👷 :construction_worker: 💚 :green_heart:'
    style: 'sty 🎨 :art: 🚨 :rotating_light:'
    chore: 'chores maint mnt maintenance DEV REL TYP 🔧 :wrench: 🔖 :bookmark: 🚀 :rocket: 🚧 :construction:
      🔐 :closed_lock_with_key: 💩 :poop: 🔀 :twisted_rightwards_arrows: 🍻 :beers: 🙈 :see_no_evil:
      ⚗️ :alembic: 🏷️ :label: 🌱 :seedling: 🧐 :monocle_face: 🧱 :bricks: 🧑‍💻 :technologist:
      💸 :money_with_wings:'
  ranks: [feature, security, bug, performance, enhancement, deprecation, refactor]
  folder_types: [test, documentation, build, ci, dependencies]
  scope_types: [dependencies]
  fold_repeats: true
  strip: ['\(from #\d+(?:, ?#\d+){0,20}\)$']
  notes: [release note, release notes, 发布说明]
  series:
    - '(?<![^\s(\[（【])(\d{1,3})/N\b'
    - '(?:^|(?<=[(\[（【]))(\d{1,2})/\d{1,2}(?=$|[)\]）】])'
    # Not the model Step3.5, nor "batch 16" inside a sentence.
    - '\b(?:step|part|batch(?= ?#))[ #-]{0,2}(\d{1,3})(?= ?(?:$|[-:：,，)）\]】]))'
    - '第([\d一二三四五六七八九十]{1,3})(?:批|步|部分)'
  bumps:
    - '^(?:bump|upgrade|update) \S{1,200} (?:requirement )?from (?P<old>(?:[~>=<]{1,2} )?\S{1,60}) to (?P<new>(?:[~>=<]{1,2} )?\S{1,60})'
    # Renovate's words. A bare number counts only after a word that names a kind of dependency.
    - '^update (?:(?:dependency|module|rust crate|helm release|plugin|terraform|pre-commit hook) \S{1,200} to |\S{1,200} (?:action|(?:docker )?(?:tag|digest)|action digest|monorepo|packages|orb) to |\S{1,200} to (?=v))(?P<new>[v^~=>]{0,2}\d\S{0,60}|[\da-f]{7,64}\b)'
    - '^(?:bump|upgrade|update) (?:dependency )?\S{1,200} to (?P<new>[~^]\d\S{0,60})'

backports:
  # In these lists a space also stands for a hyphen, an underscore or nothing.
  words: [cherry pick, chery pick, back port]
  hedges: [partial, partially, partly, part of, mainly, mostly, revert, reverts, reverted, reverting,
           'no', not, cannot, will, to, "n't", 部分]
  not_after: [fix, fixes, fix the, until, before, after, prepare, preparing, prepare for,
              needed for, required for, test for, tests for]
  not_before: [broke, breaks, caused, causes, failed, fails, missed, introduced, is, was, has, had,
               did, does, needs, should, 导致, 引入, 失败]
  wrappers:
    # Backport PR #12 on branch 2.2.x (Title); Pick PR #12 (Title) into release-2.2
    - '^(?:backport|(?:🤖 )?pick) PR #\d+ (?:on branch \S+ )?\((?P<title>.+?)\)(?: into \S+)?(?: \(#\d+\)){0,3}$'
    # Backport "Title" to 2.2; Backport of Title into release/2.2.x
    - '^(?:backport|cherry.?pick) (?:"|of (?=[^#]+ into ))(?P<title>.+?)(?:"(?: (?:to|into|onto) .{1,40})?| into \S*\d\S{0,20})$'
    # Backport PR #12: Title; Automated cherry pick of #12: Title; cherry-pick(#12): Title
    - '^(?:(?:semi-)?auto\w{0,5}[ -]|manual )?(?:back-?port|cherry.?pick)(?:ed)?(?:\([^()]{1,40}\)|(?:,? (?:of|from|for|to|into|on|onto|and|prs?|branch|[^\s:\d]{0,20}\d[^\s:]{0,40}+)){0,12}) ?(?::\s|：|- )'
    # (cherry-pick) Title; backport fix …; release-2.2: Title; v2.2: Title (backport of #12)
    - '^(?:\((?:back-?port|cherry.?pick)[^()]{0,40}\):?|🍒|(?:backport|cherry.?pick)(?= fix\b(?! from| to))|(?:release|branch|stable)[-/]v?\d+\.[\w.-]{1,20}:|v\d+\.\d+:(?=.*\(backport)) '
    # Title (backport #12); Title (cherry-pick #12 for 2.2); Title [backport 2.2]
    - '[(\[](?<= .)(?:v?\d[\d.x]{0,12} )?(?:back-?port|cherry.?pick|uplift)(?:ed)?(?: (?:of|from|to|for|pr|commit)){0,2}(?::? \S{0,20}\d[^()\[\]]{0,60})?[)\]](?=$| \(#)'

tags:
  not_releases:
    - '\d[-._]?dev[-._]?0?$'                                     # where work began
    - '\d[-._](?:snapshot|init|start|begin|base|branchpoint)$'
    - '^(?:issue|bug|pr|ticket|backup|test|tmp|wip)[-_/]?\d+$'   # numbered, but not a run
  not_packages: [release, releases, rel, version, versions, tag, tags, stable, build, nightly,
                 snapshot, hotfix, upstream, debian, archive, deploy, prod, staging, test]
  package_parents: [packages, crates, libs, apps, modules, plugins, services, charts, sdk]
  manifests: [package.json, go.mod, Cargo.toml, pyproject.toml, setup.py, pom.xml, build.gradle,
              build.gradle.kts, Chart.yaml, pubspec.yaml, composer.json]

reverts:
  words: [revert, undo, roll back, back out, 回滚, 回退, 撤销]
  again: [reapply, reland]
  partial: [partial, partially, partly, part of, parts of, 部分]

review_ids:
  own: ['(?m)^Differential Revision: (?:\[|\S{1,200}/)?(?P<id>D\d+)']
  reverted: ['(?m)^(?:Revert|Original Phabricator Diff:) (?P<id>D\d+)(?=:|\.?$)']

credit:
  bots: ['*[bot]', '*-bot', '* bot', dependabot, renovate, github-actions, copilot,
         'noreply@*', '*agent@*']

digest:
  fields:
    name: [姓名, Name]
    project: [实习项目, Project]
    done: [本周工作, 本双周工作, This week, Work done, Done]
    next: [下周工作, 下周计划, 下双周工作, 下一步工作计划, 未来双周计划, Next week, Next steps, Next]
    questions: [问题疑惑与解答, Questions]
    link: [详细周报链接, Full report, Report link]
    mentor: [导师点评, 导师评价, 导师评语, Mentor comment, "Mentor's comment"]
  placeholders: [xxx, 请联系导师填写, 点评]

bump:
  minor: [feature]

lint:
  vague_titles:
    - '(?:(?:fix(?:e[ds])?|update[ds]?|changes?|refactor|refine|clean ?up|minor|small|some|misc|add|modify|bugs?|issues?|code|files?|tests?|typo|it|wip|tmp|temp|dev|stuff|things)\W{0,3}){1,4}'
    - '(?:修复|修改|更新|优化|调整|提交|一些|问题|代码|文件|bug|[\s。]){1,6}'

exclude:
  labels: [skip-changelog, no-changelog, ignore-for-release]
  titles: ['\[(?:(?:skip|no)[ _-]changelog|changelog[ _-]skip)\]']
  trailers: ['changelog: *(?:skip|ignore)']
  # A title is shortened before `releases` reads it: see docs/conventions/releases.md.
  release_noise:
    - '\b(?:(?:skip|no)[ _-](?:ci|actions)|(?:ci|actions)[ _-]skip)\b'
    - '^:\w+:|\(#\d+\)|^\d{4}[.-]\d\d[.-]\d\d,? (?=version)|(?:\(|- )\d{4}-\d\d-\d\d\)?'
    # A branch or a ticket in front, and a stage or a code name behind.
    - '^\[(?:release\S{0,12}?)?v?\d+\.[\dx.]+\] |^[a-z]{2,15}-\d+:? '
    - ' (?:''\w+'' )?\((?:next|alpha|beta|rc|canary|current|lts)\)|(?<=\d) (?:alpha|beta|rc|release candidate) ?\d+\b'
    # Dependabot's words, of which nothing is left: the package may be called `build`.
    - '^.{0,40}\bbump (?!version |release |up )\S{1,60} from .*'
    # `ci: release` makes one, while `ci: publish …` and `ci: update …` change a workflow.
    - '\bci\b(?!\W{1,4}(?:update|upgrade|publish|tag|set|change)\b(?!.{0,40}version.{0,9}\d\.\d))'
    - '^\[gradle release plugin\](?: - (?:new|pre tag) (?=version))?|(?<=version) commit:|(?<=^release) commit for|(?<=^release)/|(?<=version)\.(?:py|go|txt|rb|h)\b|^go (?=back to)|^auto\w{0,5}[ -](?=(?:version bump|bump version).{0,9}\d\.\d)'
    - '(?:,| and| &) (?:update )?(?:the )?change ?log(?: for|$)|^(?:update )?(?:the )?change ?log(?:,| and| &) (?=bump|version)'
    - '(?<=prepare|version) for\b|(?<=prep|bump) for\b|(?<=preparing) for\b|(?<=ready|ation|sions) for\b'
    # One updates a named dependency's version. Without the verb, only a package's tag is evidence.
    - '(?:\b(?:upgrad|updat|chang)(?:e[ds]?|ing) (?:the )?|\bset |(?:升级|更新|修改) ?)(?=(?!(?:package|project|app|the) )[a-z][a-z\d./-]{0,60} ?(?:version|版本).{0,9}\d\.\d)'
  release_words:
    bump: [bumps, bumped, bumping, update, updated, updating, upgrade, set, setting, increase, increment,
           change, raise, 升级, 更新, 修改, 提升]
    release: [rel, rls, released, releasing, publish, published, artifactory-release, cargo-release, 发布, 发版]
    version: [版本, 版本号]
    prepare: [prepared, preparing, prep, preparation, start, starting, begin, open, ready,
              cut, tag, tagging, mark, stamp, finalize, 准备, 开始]
    dev: [development, snapshot, 开发]
    filler: [chore, build, misc, meta, maint, mnt, main, master, trunk, stable, lts, final, a, the, to,
             from, 'on', of, up, new, number, info, 项目, 框架, 到, 至, 为, 正式, 正式版, 新, 版]
  releases:
    # The project's version or release, with nothing else named.
    - title: '(?:bump |prepare )*(?:release |version )(?:release |version |bump |prepare |next )*(?:<version> ?){1,2}(?:release)?|(?:prepare )?<version> release|release <version> version'
      evidence: [version, wording]
    - title: '(?:release |version )?bump (?:package |project |patch |minor )?version|version bump|(?:release |changesets?: )?version packages|(?:prepare|release|bump version) (?:next )?release(?: packages?)?'
      evidence: [wording]
      unless_only_paths: [.github, '*.md', '*.mdx', '*.rst', '*.adoc', 'docs/**/*.txt', '*requirements*', '**/Dockerfile*']
    - title: 'maven-release-plugin: (?:prepare|copy|rollback) .+'
      evidence: [version, wording]
    # Work on the next version begins. `Update snapshot` alone is about a test.
    - title: '(?!(?:prepare|bump) dev$)(?:release )?(?:prepare|bump|back|next)(?: version)?(?: next)? dev(?: iteration| cycle| version)?(?: <version>)?|now working version <version>|remove dev version|post[ -]release version bump|bump version after (?:<version> )?release'
      evidence: [version, wording]
    - title: '(?:release )?(?:prepare <version> dev|bump next branch <version>|post <version>)|prepare <version> further dev|cleanup (?:for|after) <version>(?: release)?'
      evidence: [files]
    # A bare number may be anything's.
    - title: '(?:release (?=prepare))?(?:(?:prepare|next|now|working|back|dev|version) )*(?:<version> ?){1,2}(?:dev|dev cycle)?'
      evidence: [version, tag, files]
    - title: '(?:release )?bump (?:next |dev |versions? )*(?:<version> ?){1,2}(?:dev)?'
      evidence: [version]
      unless_paths: ['**/Dockerfile*']
    - title: 'release'
      evidence: [wording]
      unless_paths: [.github, .gitlab-ci.yml, .circleci, scripts, tools]
    # A package's release.
    - title: '(?:\S+: )?(?:prepare )?release (?:release )?(?:\S+ )?(?:version )?<version>'
      evidence: [version, tag, files]
    # The project may go by another name than its repository.
    - title: '(?!(?:bump|fix|add|support|drop|use|require|test|docs?)\w{0,2}:? )[a-z]\S* <version>'
      evidence: [tag]
      unless_paths: ['**/Dockerfile*']
    # A monorepo's tool writes changelogs too, which an update of dependencies does not.
    - title: 'release packages|release(?: \S+ <version>){2,20}|bump (?:package |crate )?versions|applying package updates'
      evidence: [files]
      unless_only_paths: [.changeset, '*.json', '*.toml', '*.xml', '*.py', '*.cfg', '*.yaml', '*.lock', '*.properties', 'README*']
    - title: '(?:bump |prepare )?\S+ (?:bump )?(?:version )?<version>'
      evidence: [package]
    # A name may be a dependency's, even one whose versions are the project's.
    - title: '(?!(?:bump )?(?:deps?|deps-dev|dependenc\w+|go|golang|rust|python|node|node.js|java|jdk|kotlin|ruby|php|k8s|kubernetes|toolchain|msrv|min|minimum|protocol|schema|format|api|abi):? )(?:\S+: bump|bump \S+) version (?:<version> ?){1,2}'
      evidence: [version]
      unless_paths: [.github, '**/Dockerfile*', '*requirements*', '**/go.mod', '*.cmake', vendor, third_party,
                     '**/yarn.lock', '**/pnpm-lock.yaml', '**/poetry.lock', '**/composer.lock']
    # The right words in any order.
    - title: '(?!bump(?: <version>)+$)(?=.*version)(?:(?:bump|release|version|prepare|next|<version>)(?: |$))+|add 1 version after release'
      evidence: [files]
      unless_only_paths: ['*.md', '*.mdx', '*.rst', '*.adoc']
    # A manifest holds the dependencies' versions too.
    - title: 'bump(?: <version>){1,2}'
      evidence: [tag, near]
  version_files: ['**/version.*', '**/_version.*', '**/__version__.*', '**/Version.*', '**/VERSION*',
                  '**/__about__.py', '**/__init__.py', '**/release.py', '**/setup.py', '**/setup.cfg',
                  '**/pyproject.toml', '**/meta.yaml', '**/package.json', '**/lerna.json', '**/Cargo.toml',
                  '**/pom.xml', '**/gradle.properties', '**/Chart.yaml', '*.gemspec', '*.lock', '*-lock.*',
                  '*manifest.json', '.bumpversion.*', '.cz.*', CITATION.cff, 'README*', '**/patchlevel.h',
                  .changeset, '**/CHANGELOG.*']
  # Committing the changelog or the editing files must not put the notes out of date.
  changelogs:
    - title: 'change|release|version|notes|news|history|what.?s.?new|translat|highlights|\d\.\d|日志|记录|发布|翻译'
      files: '^\.relnotes(?:/|\.ya?ml$)|(?:^|/)(?:(?:change[_-]?log|release[_-]?notes?|whats[_-]?new|update-log|更新日志|(?-i:CHANGES|HISTORY|History|NEWS|RELEASES))(?:[._-](?:\w\w|han[st]|v?\d+|x)){0,4}\.(?:mdx?|rst|txt|adoc|po)|(?-i:Change[Ll]og|CHANGELOG(?:\.json)?|CHANGES|HISTORY|NEWS|RELEASE-NOTES|changes/changes\.xml|debian/changelog))$'
    - title: 'change ?(?:log|set)|release.?note|news|what.?s.?new|towncrier|version|\d\.\d|日志'
      files: '(?:^|/)(?:\.?changelogs?(?:\.d)?|\.changeset|\.changes|newsfragments|news\.d|whatsnew|release[_-]?notes)/(?:(?!readme).{1,200}\.(?:md|rst)|\d+\.[a-z]{3,}|notes/[^/]+\.yaml)$'
    # A site has such folders too, so the file must be named for a number or a version.
    - title: 'change ?(?:log|set)|release.?note|news|what.?s.?new|towncrier|version|\d\.\d|日志'
      files: '(?:^|/)(?:changes|news|docs?/releases?)/(?!\d{4}-\d\d-)v?\d[^/]{0,100}\.[a-z]{2,}$'
    # The title leaves no doubt, so any page will do.
    - title: '^(?:\S{1,30} )?(?:update|更新) ?(?:the )?(?:change ?log|release notes|更新日志)(?: for)?(?: v?\d\S{0,30})?\.?$'
      files: '\.(?:mdx?|rst|adoc)$'

sections:
  - id: breaking
    title: {zh: 不兼容变更, en: Breaking changes}
    breaking: true
  - id: security
    title: {zh: 安全, en: Security}
  - id: dependencies
    title: {zh: 依赖, en: Dependencies}
    at_end: true
  - id: build
    title: {zh: 构建, en: Build}
    at_end: true
  - id: ci
    title: {zh: 持续集成, en: CI}
    at_end: true
  - id: test
    title: {zh: 测试, en: Tests}
    at_end: true
  - id: feature
    title: {zh: 新功能, en: Features}
  - id: bug
    title: {zh: 问题修复, en: Bug fixes}
  - id: performance
    title: {zh: 性能优化, en: Performance}
  - id: enhancement
    title: {zh: 功能改进, en: Improvements}
  - id: deprecation
    title: {zh: 弃用, en: Deprecations}
  - id: refactor
    title: {zh: 重构与清理, en: Refactoring and clean-up}
    labels: [refactor, purge]
  - id: revert
    title: {zh: 回退, en: Reverts}
  - id: documentation
    title: {zh: 文档, en: Documentation}
  - id: chore
    title: {zh: 日常维护, en: Maintenance}
    labels: [chore, style]
    at_end: true
  - id: other
    title: {zh: 其他, en: Other}
    labels: ['*']

headings:
  highlights: {zh: 版本亮点, en: Highlights}
  upgrade: {zh: 升级说明, en: Upgrade notes}
  known_issues: {zh: 已知问题, en: Known issues}
  internal: {zh: 内部改动, en: Internal changes}
  rest: {zh: 其他变更, en: Other changes}
  internal_words: '(?i)^\W*(internals?|internal (work|improvements|updates)|chores?|housekeeping|内部(变更|工作|改进|更新)?)\W*$'
  upgrade_words: 'breaking|incompatib|upgrad(?:e notes|e guide|ing)|migrat|不兼容|破坏|升级(?:说明|指南|须知)|迁移'

draft:
  alone_labels: [security]
  open_labels: [feature, bug, performance, enhancement, deprecation]
  open_titles:
    - '\b(?:(?:bug|hot)?fix|support|deprecat|crash|leak|speed|faster|perf|optimi[sz]|secur|vulnerab|cve-)'
    - '\b(?:public|by default|default value|minim(?:um|al)|msrv|drop (?:python|node|go|java))'
    - '` (?:into|to) `\w|[\w`] ?(?:->|→) ?[\w`]'  # a new name
    - '修复|修正|解决|支持|废弃|弃用|性能|漏洞|安全|默认|兼容'
    # A clean-up that also brings something new
    - '(?:,| and) (?:add|allow|introduce)\b(?!.*\b(?:tests?|uts?|ci|comments?|docs?)\b)'
    - '[，,&并] ?(?:新增|添加|增加)(?!.*(?:测试|单测|注释|文档))'
  ignore_paths: ['CHANGELOG*', 'ChangeLog*', 'CHANGES*', changelog.d, .changeset]
  side_paths: [docs, doc, '*.md', '*.rst', scripts, tools, hack, benchmarks, '*.lock', '*-lock.*']
  vague_labels: [misc, miscellaneous, other, others, general, various, minor, 其他, 其它, 杂项]
  internal:
    - section: ci
      paths: [.github, .gitea, .gitlab, .gitlab-ci.yml, .circleci, .buildkite, .ci, ci, .travis.yml,
              Jenkinsfile, 'azure-pipelines*', '*codecov.y*ml', 'renovate.json*', '*.readthedocs.y*ml']
      labels: [ci]
      title: '(?<![a-z])(?:ci|github actions?|codecov)(?![a-z])|^bump actions/|流水线配置'
      whole_title: '(?:hot)?fix(?:e[ds])?[ _](?:\S{1,30} )?ci(?: \S{1,30})?|修复 ?ci'
    - section: test
      paths: ['**/test', '**/tests', '**/__tests__', '**/testdata', e2e, '*_test.*', '*.test.*',
              '*.spec.*', '**/conftest.py', pytest.ini, tox.ini, .coveragerc, 'jest.config.*', 'vitest.config.*']
      labels: [test, e2e, code coverage]
      title: '^(?:add|update|refine|improve|skip|disable|enable|more|new)\w{0,2} (?:(?!and |with )\S{1,40} ){0,2}(?:unit ?)?test(?:s| ?cases?)?(?: for .{1,200})?$|\bflaky\b|^(?:use|drop|remove|replace) .{1,80} in tests\b|^(?:新增|添加|增加|补充|完善)[^，,及和并]{0,30}(?:单测|单元测试|测试用例)$'
      whole_title: 'fix(?:e[ds])? (?:\S{1,30} ){0,2}(?:unit ?)?test(?:s| ?cases?)?(?: bugs?| failures?| errors?)?\.?|fix(?:e[ds])? (?:the |some )?(?:unit ?tests?|uts?|flaky tests?|failing tests?)\b(?!.*\band\b).{0,100}|修复(?:部分)?(?:单元测试|单测)[^，,及和并]{0,20}'
    - section: refactor
      paths: [.pre-commit-config.yaml, .editorconfig, .gitignore, .clang-format, .clang-tidy,
              '.eslintrc*', '.prettierrc*', .flake8, .mailmap, .git-blame-ignore-revs, .gitattributes,
              .eslintignore, .prettierignore, 'eslint.config.*', '.golangci.*', .pylintrc, mypy.ini, ruff.toml,
              .devcontainer, .vscode, .idea, CODEOWNERS, '**/OWNERS']
      labels: [refactor, style, lint, cleanup, nfc]
      unless: '^(?:add|remove|delete|drop|rename|move|migrate|simplify|provide|change|replace)|^迁移|新增|添加|增加|移除|删除|重命名|重构为|改为|更换'
      title: '^(?:dev[ _])?(?:refactor|clean[ -]?up|tidy|simplify (?:the )?code|reorgani[sz]e|reformat|format code)|^(?:remove|delete|drop|rm|del)\w?[ _][^`]{0,40}(?<![a-z])(?:unused|useless|dead|redundant|unnecessary|duplicated?|outdated?|excessive)(?![a-z])|\b(?:pre-commit|clang-format|clang-tidy|code style|code format|(?:license|copyright) headers?)|\brefactor(?:ing)?$|^重构|代码(?:格式|风格|清理)|(?:删除|移除|清理|去除)(?:无用|冗余|多余|未使用)'
      whole_title: '(?:fix(?:e[ds])? )?(?:an? |some |minor )?(?:typos?|lint(?:ing|er)?|format(?:ting)?|fmt|style|indent(?:ation)?|comments?|whitespace)\.?|fix(?:e[ds])? (?:an? |some )?typos?\b.{0,80}|(?:修复|修正|订正)?(?:注释|文档)?错别字(?:修复|修正)?|(?:修正|完善|优化)注释'
    # The upkeep of comments, spelling and warnings
    - section: refactor
      whole_title: '(?:add|fix|update|improve|remove|delete)\w{0,2} (?:an? |the )?(?:some|code|stale|obsolete|outdated|out-of-date) comments?(?: (?:in|for|of) \S{1,60})?\.?|fix(?:e[ds])? \S{1,20} typos?(?: in \S{1,60})?\.?|(?:fix|silence)\w{0,2} (?:an? |some )?(?:-W\S{1,40}|compiler?|lint(?:er)?) warnings?\.?'
    # Linters. What is made for one is a product.
    - section: refactor
      title: '^(?!.*(?:plugin|stub|compat))(?:\S{1,20} ){0,2}(?:ruff|mypy|flake8|pylint|isort|checkstyle|golangci-lint)(?: |$)'
      whole_title: 'fix(?:e[ds])? (?:some |more )?(?:ruff|mypy|flake8|pylint|isort|checkstyle|golangci-lint)(?: (?:error|warning|issue|failure|check)s?\b.{0,80})?\.?'
    # What a forge's web editor calls an edit of a page
    - section: documentation
      whole_title: '(?:create|update|delete|(?:update and )?rename \S{1,200} to) (?:\S{1,200}\.(?:md|rst)|readme)\.?'
    - section: build
      labels: [build]
      unless: '\b(?:switch|requir|drop|stop|enable|option|bump|upgrad|revert|tarball|sdist)'
    - labels: [chore, internal]
      whole_title: '(?:release:? (?:\S{1,60} )?|bump version to |version: bump (?:up )?to |now working on version )`?v?\d+(?:\.\d+)+\S{0,20}'

guess:
  # Tests and docs come along with most changes, and say little about them.
  ignore_paths: ['**/test', '**/tests', docs, doc, '*.md', '*.rst']
  # `cart: `, `web, api: `, a ticket, or an emoji.
  areas: ['(?:[^\s:：]{1,60}(?:, [^\s:：]{1,60}){0,4}(?:: |：)|(?:[a-z]{2,15}-|#)\d{1,9} (?:[-|] )?|:\w{1,40}: ?|[^\w\s"`]{1,4} ){1,3}']
  # Learnt weights read what these rules say, so a change to them changes stored guesses.
  rules:
    - label: revert
      title: '^(?:revert|reapply) "'
    - label: dependencies
      title: '^(?:bump|upgrade|update) \S{1,100} (?:from \S{1,40} )?(?:to|up to) v?\d'
    - label: documentation
      paths: ['*.md', '*.rst', 'LICENSE*', 'docs/**/*.png', 'docs/**/*.jpg', 'docs/**/*.svg']
      share: 1
    # The opening verb says the most; a word further in is the next best thing.
    - label: bug
      title: '^(?:(?:(?:hot|bug ?)?fix(?:e[ds])?|fixbug|correct|repair|resolve[ds]?|prevent|avoid)(?![a-z])|修复|修正|解决)'
    - label: purge
      title: '^(?:(?:remove[ds]?|delete[ds]?|drop|rm|del|purge|clean ?up)\b|删除|移除|去除|清理)'
    - label: refactor
      title: '^(?:refactor|rename|move\b|migrate|simplify|tidy|reorgani[sz]e|重构|重命名|迁移)'
    - label: documentation
      words: [doc, docs, docstring, docstrings, documentation, readme, tutorial, 文档, 注释]
    - label: feature
      title: '^(?:(?:add(?:s|ed)?|feat|new|implement(?:s|ed)?|introduce[ds]?|support(?:s|ed)?|allow)\b|新增|添加|增加|支持|实现)'
    - label: bug
      words: [fix, fixes, fixed, bug, bugs, bugfix, hotfix, crash, leak, 修复, 修正]
    - label: performance
      words: [speed up, speedup, faster, accelerate, performance, perf, 性能, 加速]
    - label: refactor
      words: [refactor, refactoring, 重构]
    - label: enhancement
      words: [improve, improves, improved, enhance, refine, optimize, optimise, polish, better,
              upgrade, 优化, 改进, 完善, 升级]
    - label: feature
      words: [add, support, supports, implement, implementation, 新增, 支持]
  fallbacks:
    - label: dependencies
      title: '^(?:bump|update|pin) (?:.{0,80} to [v^~]?\d+[.\d]*$|.{0,40}\bdep(?:s|endenc\w+)\b)|^lock file|autoupdate$'
    - label: dependencies
      title: '^\S{1,60} (?:version )?(?:bump|upgrade) (?:from \S{1,40} )?to v?\d+\.\d|^bump the \S{1,60} group\b'
    - {label: ci, paths: [.github/workflows, .circleci, .buildkite, .gitlab-ci.yml], share: 1}
    - {label: test, paths: ['**/test', '**/tests', '**/__tests__', '*_test.*', '*.test.*'], share: 1}
    - {label: documentation, paths: [docs, doc, '*.md', '*.rst'], share: 1}
    - {label: build, paths: ['*CMakeLists.txt', '*.cmake', '*Makefile*', '*Dockerfile*'], share: 1}
    - {label: revert, verbs: revert reverts reverted 回退 回滚}
    - {label: deprecation, verbs: deprecate deprecates deprecated 弃用 废弃}
    - {label: documentation, verbs: document clarify}
    - {label: bug, verbs: fixing solve handle ensure guard restore reject don't dont workaround retry}
    - {label: purge, verbs: removing dropped drops}
    - {label: refactor, verbs: extract split inline reuse rewrite rework unify replace moved renamed 简化 整理 统一}
    - {label: feature, verbs: adding expose provide integrate 集成}
    - {label: bug, words: [correctly, properly, incorrect, wrong, regression, deadlock, segfault]}
    - {label: enhancement, verbs: enable extend allows reduce decrease use make enhancement 改善 增强 调整}
    # NumPy's and Sentry's types. Other projects mean a place by them, so any verb comes first.
    - {label: enhancement, title: '^(?-i:API)[:：]'}
    # Types of Vue's, ESLint's and Keep a Changelog's that may be places too.
    - {label: enhancement, title: '^(?:types|dx|opt|i18n|update|changed)(?:\([^()]{1,60}\))?[:：]'}
    - {label: deprecation, title: '^deprecated?[:：]'}
    - {label: ci, title: '^workflows?(?:\([^()]{1,60}\))?[:：]'}
    - {label: documentation, title: '^examples?(?:\([^()]{1,60}\))?[:：]|^(?:changelog|release notes|what.?s new) (?:for|v?\d)'}
    - {label: bug, title: '^do not '}
    - {label: refactor, title: '^ref[:：]'}
