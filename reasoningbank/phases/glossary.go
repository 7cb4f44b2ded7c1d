package phases

import (
	"cmp"
	"strings"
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
		translation, n := []string{cmp.Or(english(sentence[0]), sentence[0])}, 1
		if len(sentence) > 1 && sentence[0][0] >= utf8.RuneSelf {
			if word := english(sentence[0] + sentence[1]); word != "" { // two glyphs
				translation, n = []string{word}, 2
			}
		} else if french {
			for _, idiom := range idioms {
				if size := phraseLength(sentence, idiom.french); size > 0 {
					translation, n = strings.Fields(idiom.english), size
					break
				}
			}
		}
		out, sentence = append(out, translation...), sentence[n:]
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
	if len(text) == 0 || !strings.HasPrefix(phrase, text[0]) {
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
func english(word string) string {
	switch word {
	case "planifie", "planifier", "planifions", "planifica", "plane", "计划", "规划", "計画":
		return "plan"
	case "concois", "concevoir", "concevez", "conception", "disena", "disenar", "entwirf", "спроектируи", "设计", "設計":
		return "design"
	case "proposer", "proposez", "proposes", "suggere", "suggerer", "propon", "proponi", "предложи", "建议":
		return "propose"
	case "reflechis", "reflechissons", "reflechir", "pense", "penses", "pensez", "crois":
		return "think"
	case "decoupe", "decouper", "separe", "separer":
		return "split"
	case "debogue", "deboguer", "diagnostique", "enquete", "depura", "investiga", "разберись", "排查", "调试":
		return "debug"
	case "explique", "expliquer", "expliquez", "explica", "erklare", "spiega", "объясни", "解释", "説明":
		return "explain"
	case "analyser", "analysez", "analiza", "分析":
		return "analyze"
	case "comprends", "comprendre":
		return "understand"
	case "relis", "relire", "relisez", "revue", "relecture", "revisa", "revisar", "uberprufe", "revisione", "ревью", "审查", "评审":
		return "review"
	case "audite", "auditer", "evalue", "evaluer", "evaluez", "bewerte", "评估":
		return "assess"
	case "implemente", "implementer", "implementez", "developpe", "developper", "implementa", "implementiere", "реализуи", "实现", "実装":
		return "implement"
	case "corrige", "corriger", "corrigez", "repare", "reparer", "resous", "resoudre", "arregla", "corrija", "behebe", "correggi", "исправь", "修复", "修正":
		return "fix"
	case "refactorise", "refactoriser", "refactore", "refacto", "重构":
		return "refactor"
	case "remplace", "remplacer", "remplacez", "替换":
		return "replace"
	case "utilise", "utiliser", "utilisez", "utilisons", "usa", "verwende":
		return "use"
	case "gere", "gerer", "gerez":
		return "handle"
	case "extrais", "extraire":
		return "extract"
	case "optimiser", "ameliore", "ameliorer", "accelere", "优化":
		return "optimize"
	case "simplifie", "simplifier":
		return "simplify"
	case "migre", "migrer":
		return "migrate"
	case "applique", "appliquer":
		return "apply"
	case "empeche", "empecher":
		return "prevent"
	case "ajoute", "ajouter", "ajoutez", "ajoutons", "rajoute", "rajouter", "anade", "agrega", "adicione", "fuge", "aggiungi", "добавь", "添加", "增加", "追加":
		return "add"
	case "cree", "creer", "creez", "genere", "generer", "crea", "crie", "erstelle", "создаи", "创建":
		return "create"
	case "ecris", "ecrire", "ecrivez", "reecris", "reecrire", "escribe", "schreibe", "scrivi", "напиши", "编写":
		return "write"
	case "actualise", "actualiza", "atualize", "aktualisiere", "aggiorna", "обнови", "更新":
		return "update"
	case "modifie", "modifier", "modifiez", "changer", "changez", "adapte", "cambia", "andere", "修改":
		return "change"
	case "rends", "rendre", "fais", "faire", "faites", "faisons", "haz", "faca", "mach", "fai", "сделаи":
		return "make"
	case "mets", "mettre", "mettez":
		return "put"
	case "garde", "garder", "conserve":
		return "keep"
	case "affiche", "afficher", "affichez":
		return "display"
	case "documente", "documenter", "documentez", "commente", "documenta", "dokumentiere":
		return "document"
	case "redige", "rediger", "redigez":
		return "draft"
	case "resumer", "resumez", "总结":
		return "summarize"
	case "reformule", "reformuler":
		return "reword"
	case "traduis", "traduire", "翻译":
		return "translate"
	case "reponds", "repondre":
		return "reply"
	case "trouve", "trouver", "trouvez", "encuentra", "finde", "trova", "наиди", "查找":
		return "find"
	case "cherche", "chercher", "recherche", "busca", "搜索":
		return "search"
	case "liste", "lister", "列出":
		return "list"
	case "montre", "montrer", "montrez", "muestra", "muestrame", "zeig", "zeige", "покажи":
		return "show"
	case "lis", "lire", "lisez":
		return "read"
	case "dis", "dire", "dites":
		return "tell"
	case "donne", "donner", "donnez":
		return "give"
	case "regarde", "regarder", "regardez", "mira", "посмотри":
		return "look"
	case "verifie", "verifier", "verifiez", "verifica", "prufe", "проверь", "检查", "确认", "確認":
		return "check"
	case "teste", "tester", "testez", "prueba", "тест", "测试":
		return "test"
	case "lance", "lancer", "lancez", "relance", "relancer", "executer", "ejecuta", "rode", "fuhre", "esegui", "запусти", "运行", "実行":
		return "run"
	case "essaie", "essaye", "essayer":
		return "try"
	case "commite", "committe", "commiter", "committer", "закоммить", "提交":
		return "commit"
	case "pousse", "pousser", "poussez", "推送":
		return "push"
	case "fusionne", "fusionner", "merger", "合并":
		return "merge"
	case "renomme", "renommer", "renommez", "renombra":
		return "rename"
	case "formate", "formater":
		return "format"
	case "installe", "installer", "安装":
		return "install"
	case "annule", "annuler":
		return "revert"
	case "redemarre", "redemarrer":
		return "restart"
	case "deploie", "deployer", "部署":
		return "deploy"
	case "supprime", "supprimer", "supprimez", "enleve", "enlever", "retirer", "elimina", "borra", "losche", "удали", "删除", "削除":
		return "remove"
	case "deplace", "deplacer":
		return "move"
	case "copie", "copier":
		return "copy"
	case "nettoie", "nettoyer":
		return "clean"
	case "ouvre", "ouvrir":
		return "open"
	case "poursuis", "continuer", "continuez", "continua", "continuar", "weiter", "продолжаи", "继续":
		return "continue"
	case "oui", "ouais", "sim", "ja", "да":
		return "yes"
	case "merci", "gracias", "danke", "grazie", "obrigado", "спасибо", "谢谢":
		return "thanks"
	case "vas", "allez":
		return "go"
	case "accord", "bon", "bien":
		return "good"
	case "parfait":
		return "perfect"
	case "stp", "svp", "bitte":
		return "please"
	case "maintenant":
		return "now"
	case "pourquoi", "warum", "perche", "почему", "为什":
		return "why"
	case "quoi", "quel", "quelle", "quels", "quelles", "cual":
		return "what"
	case "donde", "onde", "wo", "где", "哪里":
		return "where"
	case "como", "wie", "как", "怎么", "如何":
		return "how"
	case "peux", "peut", "pouvez", "pouvons", "puedes", "kannst":
		return "can"
	case "pourrais", "pourrait", "pourriez":
		return "could"
	case "devrait", "devrais", "devrions", "doit", "doivent":
		return "should"
	case "serait", "vaudrait":
		return "would"
	case "veux", "voudrais", "aimerais":
		return "want"
	case "besoin":
		return "need"
	case "pas", "nicht", "nao", "не":
		return "not"
	case "toujours":
		return "still"
	case "deja":
		return "already"
	case "marche", "marchent", "fonctionne", "fonctionnent", "funciona", "funktioniert", "работает":
		return "work"
	case "passe", "passent":
		return "pass"
	case "echoue", "echouent", "echec", "falla", "fallisce", "падает", "失败", "失敗":
		return "fails"
	case "plante":
		return "crashes"
	case "casse", "cassee":
		return "broken"
	case "erreur", "erreurs", "fehler", "ошибка", "报错", "错误":
		return "error"
	case "probleme", "problemes", "souci", "bogue":
		return "problem"
	case "etrange":
		return "weird"
	case "raison", "原因":
		return "reason"
	case "lent", "lente":
		return "slow"
	case "mieux":
		return "better"
	case "meilleur", "meilleure", "mejor", "лучше":
		return "best"
	case "approche", "facon", "maniere", "strategie", "方案":
		return "approach"
	case "idee", "idees":
		return "idea"
	case "avis":
		return "feedback"
	case "commentaire", "commentaires", "注释":
		return "comments"
	case "documentacion", "documentacao", "dokumentation", "documentazione", "документацию", "文档":
		return "docs"
	case "changements", "modifications", "cambios":
		return "changes"
	case "fichier", "fichiers", "archivo", "datei", "фаил", "文件":
		return "file"
	case "dossier", "repertoire":
		return "folder"
	case "fonction", "fonctions", "methode", "funcion", "函数":
		return "function"
	case "composant":
		return "component"
	case "bouton":
		return "button"
	case "branche", "rama", "分支":
		return "branch"
	case "defini", "definie":
		return "defined"
	case "le", "la", "les":
		return "the"
	case "un", "une":
		return "a"
	case "ce", "cet", "cette", "ca", "cela":
		return "this"
	case "mon", "mes":
		return "my"
	case "je", "j":
		return "i"
	case "tu", "vous":
		return "you"
	case "nous":
		return "we"
	case "moi":
		return "me"
	case "est":
		return "is"
	case "sont":
		return "are"
	case "et":
		return "and"
	case "mais":
		return "but"
	case "puis", "ensuite":
		return "then"
	case "donc", "alors":
		return "so"
	case "aussi":
		return "also"
	case "si":
		return "if"
	case "quand", "lorsque":
		return "when"
	case "avec":
		return "with"
	case "dans":
		return "in"
	case "pour":
		return "for"
	case "du", "des":
		return "of"
	case "tous", "tout", "toutes":
		return "all"
	case "premier", "premiere":
		return "first"
	case "deuxieme", "seconde":
		return "second"
	case "deux":
		return "two"
	}
	return ""
}
