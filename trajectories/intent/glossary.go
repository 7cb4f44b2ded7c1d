package intent

import (
	"cmp"
	"strings"
	"sync"
	"unicode/utf8"
)

// Most examples are in English. Putting the commonest words of other languages
// into English lets those examples speak for them too.

// translate returns a sentence with the words and phrases that it knows in English.
func translate(sentence []string) []string {
	foreign := 0
	for _, word := range sentence {
		if english(word) != "" {
			foreign++
		}
	}
	french := 5*foreign >= len(sentence) // one word in many may be English too, as "installer" is
	out := make([]string, 0, len(sentence))
	for len(sentence) > 0 {
		translation := []string{cmp.Or(english(sentence[0]), sentence[0])}
		n := 1
		if len(sentence) > 1 && sentence[0][0] >= utf8.RuneSelf {
			if word := english(sentence[0] + sentence[1]); word != "" { // two glyphs
				translation = []string{word}
				n = 2
			}
		} else if french {
			for _, idiom := range idioms {
				if size := phraseLength(sentence, idiom.french); size > 0 {
					translation = strings.Fields(idiom.english)
					n = size
					break
				}
			}
		}
		out = append(out, translation...)
		sentence = sentence[n:]
	}
	return out
}

// idioms are the French phrases, and the words that English has too. The first
// that fits is taken.
var idioms = [...]struct{ french, english string }{
	{"est ce que tu peux", "can you"}, {"est ce qu on peut", "can we"}, {"qu est ce que", "what do"},
	{"qu est ce qu", "what do"}, {"qu est ce qui", "what"}, {"est ce que", "does"}, {"est ce qu", "do"},
	{"que se passe t il", "what happens"}, {"se passe", "happens"}, {"y a t il", "is there"}, {"il y a", "there is"},
	{"c est quoi", "what is"}, {"c est", "it is"}, {"d ou vient", "what causes"}, {"d accord", "ok"},
	{"ou est", "where is"}, {"ou sont", "where are"}, {"ou se", "where"}, {"combien", "how many"},
	{"il faut", "we need to"}, {"il faudrait", "we should"}, {"je veux", "i want to"}, {"j aimerais", "id like to"},
	{"je voudrais", "id like to"}, {"je me demande", "i wonder"}, {"j ai", "i have"}, {"on va", "lets"},
	{"on pourrait", "could we"}, {"aide moi a", "help me"}, {"mets a jour", "update"}, {"mettre a jour", "update"},
	{"mets en place", "setup"}, {"mettre en place", "setup"}, {"fais en sorte", "make"}, {"faire en sorte", "make"},
	{"fais un commit", "commit"}, {"faire un commit", "commit"}, {"passe en revue", "review"}, {"jette un oeil", "look"},
	{"assure toi", "make sure"}, {"vas y", "go ahead"}, {"s il te plait", "please"}, {"s il vous plait", "please"},
	{"comment", "how"}, {"resume", "summarize"}, {"on", "we"}, {"ou", "or"}, {"non", "no"}, {"l", "the"},
	{"de", "of"}, {"d", "of"}, {"ne", ""}, {"n", ""}, {"m", ""},
}

// phraseLength returns how many words a phrase has, or 0 if text does not start with it.
func phraseLength(text []string, phrase string) (n int) {
	if len(text) == 0 || phrase[0] != text[0][0] {
		return 0
	}
	for word := range strings.SplitSeq(phrase, " ") {
		if n == len(text) || text[n] != word {
			return 0
		}
		n++
	}
	return n
}

// english returns the English for a folded word or a pair of glyphs, or "".
func english(word string) string { return translations()[word] }

var translations = sync.OnceValue(func() map[string]string {
	all := make(map[string]string, 4*len(glossary))
	for _, entry := range glossary {
		for word := range strings.SplitSeq(entry.others, " ") {
			all[word] = entry.english
		}
	}
	return all
})

var glossary = [...]struct{ english, others string }{
	{"plan", "planifie planifier planifions planifica plane 计划 规划 計画"},
	{"design", "concois concevoir concevez conception disena disenar entwirf спроектируи 设计 設計"},
	{"propose", "proposer proposez proposes suggere suggerer propon proponi предложи 建议"},
	{"think", "reflechis reflechissons reflechir pense penses pensez crois"},
	{"split", "decoupe decouper separe separer"},
	{"debug", "debogue deboguer diagnostique enquete depura investiga разберись 排查 调试"},
	{"explain", "explique expliquer expliquez explica erklare spiega объясни 解释 説明"},
	{"analyze", "analyser analysez analiza 分析"},
	{"understand", "comprends comprendre"},
	{"review", "relis relire relisez revue relecture revisa revisar uberprufe revisione ревью 审查 评审"},
	{"assess", "audite auditer evalue evaluer evaluez bewerte 评估"},
	{"implement", "implemente implementer implementez developpe developper implementa"},
	{"implement", "implementiere реализуи 实现 実装"},
	{"fix", "corrige corriger corrigez repare reparer resous resoudre arregla"},
	{"fix", "corrija behebe correggi исправь 修复 修正"},
	{"refactor", "refactorise refactoriser refactore refacto 重构"},
	{"replace", "remplace remplacer remplacez 替换"},
	{"use", "utilise utiliser utilisez utilisons usa verwende"},
	{"handle", "gere gerer gerez"},
	{"extract", "extrais extraire"},
	{"optimize", "optimiser ameliore ameliorer accelere 优化"},
	{"simplify", "simplifie simplifier"},
	{"migrate", "migre migrer"},
	{"apply", "applique appliquer"},
	{"prevent", "empeche empecher"},
	{"add", "ajoute ajouter ajoutez ajoutons rajoute rajouter anade agrega"},
	{"add", "adicione fuge aggiungi добавь 添加 增加 追加"},
	{"create", "cree creer creez genere generer crea crie erstelle создаи 创建"},
	{"write", "ecris ecrire ecrivez reecris reecrire escribe schreibe scrivi напиши 编写"},
	{"update", "actualise actualiza atualize aktualisiere aggiorna обнови 更新"},
	{"change", "modifie modifier modifiez changer changez adapte cambia andere 修改"},
	{"make", "rends rendre fais faire faites faisons haz faca mach fai сделаи"},
	{"put", "mets mettre mettez"},
	{"keep", "garde garder conserve"},
	{"display", "affiche afficher affichez"},
	{"document", "documente documenter documentez commente documenta dokumentiere"},
	{"draft", "redige rediger redigez"},
	{"summarize", "resumer resumez 总结"},
	{"reword", "reformule reformuler"},
	{"translate", "traduis traduire 翻译"},
	{"reply", "reponds repondre"},
	{"find", "trouve trouver trouvez encuentra finde trova наиди 查找"},
	{"search", "cherche chercher recherche busca 搜索"},
	{"list", "liste lister 列出"},
	{"show", "montre montrer montrez muestra muestrame zeig zeige покажи"},
	{"read", "lis lire lisez"},
	{"tell", "dis dire dites"},
	{"give", "donne donner donnez"},
	{"look", "regarde regarder regardez mira посмотри"},
	{"check", "verifie verifier verifiez verifica prufe проверь 检查 确认 確認"},
	{"test", "teste tester testez prueba тест 测试"},
	{"run", "lance lancer lancez relance relancer executer ejecuta rode fuhre esegui запусти 运行 実行"},
	{"try", "essaie essaye essayer"},
	{"commit", "commite committe commiter committer закоммить 提交"},
	{"push", "pousse pousser poussez 推送"},
	{"merge", "fusionne fusionner merger 合并"},
	{"rename", "renomme renommer renommez renombra"},
	{"format", "formate formater"},
	{"install", "installe installer 安装"},
	{"revert", "annule annuler"},
	{"restart", "redemarre redemarrer"},
	{"deploy", "deploie deployer 部署"},
	{"remove", "supprime supprimer supprimez enleve enlever retirer elimina borra losche удали 删除 削除"},
	{"move", "deplace deplacer"},
	{"copy", "copie copier"},
	{"clean", "nettoie nettoyer"},
	{"open", "ouvre ouvrir"},
	{"continue", "poursuis continuer continuez continua continuar weiter продолжаи 继续"},
	{"yes", "oui ouais sim ja да"},
	{"thanks", "merci gracias danke grazie obrigado спасибо 谢谢"},
	{"go", "vas allez"},
	{"good", "accord bon bien"},
	{"perfect", "parfait"},
	{"please", "stp svp bitte"},
	{"now", "maintenant"},
	{"why", "pourquoi warum perche почему 为什"},
	{"what", "quoi quel quelle quels quelles cual"},
	{"where", "donde onde wo где 哪里"},
	{"how", "como wie как 怎么 如何"},
	{"can", "peux peut pouvez pouvons puedes kannst"},
	{"could", "pourrais pourrait pourriez"},
	{"should", "devrait devrais devrions doit doivent"},
	{"would", "serait vaudrait"},
	{"want", "veux voudrais aimerais"},
	{"need", "besoin"},
	{"not", "pas nicht nao не"},
	{"still", "toujours"},
	{"already", "deja"},
	{"work", "marche marchent fonctionne fonctionnent funciona funktioniert работает"},
	{"pass", "passe passent"},
	{"fails", "echoue echouent echec falla fallisce падает 失败 失敗"},
	{"crashes", "plante"},
	{"broken", "casse cassee"},
	{"error", "erreur erreurs fehler ошибка 报错 错误"},
	{"problem", "probleme problemes souci bogue"},
	{"weird", "etrange"},
	{"reason", "raison 原因"},
	{"slow", "lent lente"},
	{"better", "mieux"},
	{"best", "meilleur meilleure mejor лучше"},
	{"approach", "approche facon maniere strategie 方案"},
	{"idea", "idee idees"},
	{"feedback", "avis"},
	{"comments", "commentaire commentaires 注释"},
	{"docs", "documentacion documentacao dokumentation documentazione документацию 文档"},
	{"changes", "changements modifications cambios"},
	{"file", "fichier fichiers archivo datei фаил 文件"},
	{"folder", "dossier repertoire"},
	{"function", "fonction fonctions methode funcion 函数"},
	{"component", "composant"},
	{"button", "bouton"},
	{"branch", "branche rama 分支"},
	{"defined", "defini definie"},
	{"the", "le la les"},
	{"a", "un une"},
	{"this", "ce cet cette ca cela"},
	{"my", "mon mes"},
	{"i", "je j"},
	{"you", "tu vous"},
	{"we", "nous"},
	{"me", "moi"},
	{"is", "est"},
	{"are", "sont"},
	{"and", "et"},
	{"but", "mais"},
	{"then", "puis ensuite"},
	{"so", "donc alors"},
	{"also", "aussi"},
	{"if", "si"},
	{"when", "quand lorsque"},
	{"with", "avec"},
	{"in", "dans"},
	{"for", "pour"},
	{"of", "du des"},
	{"all", "tous tout toutes"},
	{"first", "premier premiere"},
	{"second", "deuxieme seconde"},
	{"two", "deux"},
}
