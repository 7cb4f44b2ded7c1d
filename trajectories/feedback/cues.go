package feedback

// Sets of words that several cues share.
const (
	leadIns      = "hmm|hm|hmmm|um|uh|er|ok|okay|oh|ah|so|well|also|and|sorry|actually|euh|bon|alors"
	suppositions = "if|when|whether|unless|until|case|cases|ensure|sure|verify|check|want|confirm|should|would|could|might|may|can|will|must|fix|so|si|quand|lorsque|verifie|corrige"

	not     = "not|doesnt|didnt|dont|isnt|arent|wasnt|wont|cant|cannot|hasnt|havent|never"
	works   = "work|works|working|worked|help|helped|compile|compiling|build|building|pass|passing|fix|fixed|solve|solved"
	appears = "show|showing|shown|appear|appearing|load|loading|render|rendering|fire|firing|trigger|triggered|start|starting|update|updating|updated|change|changed|visible|displayed|there|applied|happening"
	fails   = "fails|fail|failing|failed|broken|crashes|crashing|crashed|hangs|hanging|panics|errors|erroring|red|breaks"
	trouble = "error|errors|issue|issues|problem|problems|failure|failures|bug|exception|crash|warning|warnings|erreur|erreurs|probleme|souci"
	did     = "added|wrote|made|created|gave|changed|removed|deleted|committed|pushed|reverted|used|left|put|edited|modified|replaced|introduced"
	that    = "that|thats|this|it|its"
)

// complaints are the cues of a correction.
var complaints = [...]cue{
	// It did not work.
	{enough, not + " _ " + "work|working|help|compile|compiling"},
	{enough, that + " didnt|doesnt|hasnt _ fix|fixed|solve|solved|change|do"},
	{half, not + " " + works},
	{strong, not + " " + appears},
	{enough, "i|im dont|not|cant|havent see|seeing|seen"},
	{enough, "nothing happens|happened|changed|shows|appears"},
	{enough, "no luck|dice|effect|difference"},
	{strong, "^ it|that|this|they didnt|doesnt|dont|isnt|wont"},
	{hint, "not fixed|solved|resolved"},
	{hint, "dont|doesnt|didnt pass"},
	{enough, "is|are|got|you|looks messed|screwed up"},
	{strong, "it throws|threw|crashed|exits|exited"},
	{half, "^ it says|said|shows|prints|printed|returns|only"},
	{half, "went wrong"},
	{enough, "doesnt|didnt|not do|doing anything"},
	{strong, "doesnt|dont exist"},
	{enough, "is|are complaining"},
	{enough, "^ it|that|this " + fails},
	{enough, "made|looks|is|even _ worse"},
	{strong, fails + " $"},
	{hint, fails},
	{strong, "is|are|keeps|keep|now failing|broken|crashing|hanging"},
	{strong, "has|have broken"},
	{half, "tests|test|build|ci|lint|linter|pipeline " + fails},
	{enough, "get|getting|got an|this|these|another|some " + trouble},
	{strong, "i|im get|getting|got|see|seeing|have _ " + trouble},

	// It is no better, or it is worse.
	{enough, "still _ " + fails + "|wrong|" + trouble},
	{enough, "still " + not + "|no|nothing|happens|happening|see|seeing|get|getting|shows|showing|says|missing|there|empty|blank|flaky"},
	{enough, "still the same"},
	{2 * enough, "^ still " + fails},
	{enough, "^ still"},
	{strong, "it|its|is|are|im|theres still"},
	{hint, "still"},
	{enough, "same " + trouble},
	{half, "^ same thing|result|output"},
	{strong, fails + " again|now"},
	{enough, "now _ " + fails + "|throws"},
	{strong, "now i|im get|getting"},
	{half, "now _ " + not + "|no"},
	{half, "^ now the|it|its|theres|i|im|we _ is|are|no|gone|doesnt|get|have|has"},
	{enough, "looks|is _ the same $"},
	{enough, "used to work"},
	{enough, "worked|working|passing|passed _ before"},
	{enough, "after|since your|that|this|the change|changes|fix|edit"},
	{half, "your _ change|changes|fix|edit|test|code"},
	{half, "a regression"},
	{half, not + " _ anymore"},
	{half, "have|has|get|getting|is|are|theres _ now $"},
	{hint, "now $"},
	{enough, "you|that|this|change|fix|changes broke"},

	// It was wrong.
	{enough, that + " _ wrong|incorrect|backwards|outdated"},
	{strong, "is|are|looks|seems wrong|incorrect|inaccurate|off"},
	{enough, "not|isnt correct|right|true|quite|accurate"},
	{enough, "doesnt|dont look|seem right|correct"},
	{enough, "^ wrong|incorrect"},
	{half, "the wrong"},
	{enough, "you|youre _ _ wrong|mistaken"},
	{enough, "dont think _ right|correct|true"},
	{enough, "^ that|this makes no sense"},
	{enough, "^ thats|its not"},
	{enough, "^ not that|this|the"},
	{enough, "^ almost|close but"},
	{strong, "isnt|arent|doesnt|not really|actually|even"},
	{hint, "isnt|arent|doesnt|didnt|not|none|nothing|missing|empty"},
	{half, "is|are missing|gone|empty|blank"},
	{half, "< technically"},

	// It was not what was asked.
	{enough, "not|isnt what i|we"},
	{enough, "i meant"},
	{enough, "i was talking|asking|referring"},
	{strong, "^ i mean|wanted _ _ not"},
	{strong, "i only|just wanted|asked"},
	{enough, "i said|asked|told"},
	{enough, "i didnt|never ask|say|mean|want|asked|said"},
	{enough, "you|youve forgot|forgotten|missed|misunderstood|misread|ignored|skipped|broken|overwrote"},
	{enough, "you didnt|havent|shouldnt|werent"},
	{enough, "you did|have not"},
	{enough, "you were supposed"},
	{half, "you|youve " + did + "|only"},
	{half, "^ you|youve _ " + did},
	{enough, "did you forget|miss|break"},
	{enough, "why _ didnt|havent you"},
	{enough, "why did|are you"},
	{enough, "why _ now|still not|" + fails},
	{enough, "why _ _ now $"},
	{strong, "^ no|nope|non"},
	{hint, "^ no|nope _ i|we|you|it|its|that|thats|the|this|not|wait|dont"},
	{half, "^ wait|hold|again|argh|ugh|wtf"},
	{half, "^ wait thats|that|this|you|no"},
	{strong, "revert|undo that|this|those|these|it|your"},
	{hint, "than before"},
	{half, "put|bring|change _ back"},
	{hint, "^ but"},
	{half, "^ sure|yes|yeah|right but"},
	{half, "you _ should|shouldve"},
	{strong, "^ dont|stop"},
	{strong, "^ do|please not|dont"},
	{half, "i dont _ like"},
	{half, "should have|be _ not|instead"},
	{hint, "i just tested|tried|checked|ran"},
	{half, "i tested|tried|checked|ran"},

	// A pasted error.
	{enough, "< fail|panic|traceback|typeerror|referenceerror|syntaxerror|uncaught"},
	{half, "< fatal|expected|assertionerror"},
	{enough, "< undefined $"},
	{strong, "< error|err|exception $"},
	{enough, "unknown|unrecognized command|flag|option"},
	{half, "not found|defined"},
	{half, "< no _ found|such"},
	{half, "cannot|unable|couldnt find|read|resolve|to"},
	{half, "failed to|with"},
	{half, "exit|exited _ code|status"},

	// A "no" that only answers a question, and trouble that is over or not the agent's.
	{-enough, "^ no|nope|non need|thanks|thank|problem|worries|rush|merci|longer"},
	{-enough, "^ no|nope|non _ _ fine|ok|okay|good|enough|leave|skip|lets|later|all|option|bon"},
	{-enough, "no longer|more " + fails + "|" + trouble},
	{-enough, "not " + fails},
	{-2 * enough, "my mistake|bad|fault"},
	{-enough, "severity"},
	{-enough, "why does|do the|this|my|our"},
	{-half, "^ dont|stop worry|forget|bother|commit|push"},

	// French.
	{enough, "marche|fonctionne|compile|passe|passent|marchent|fonctionnent|affiche|demarre _ pas|plus"},
	{enough, "pas marche|fonctionne|corrige|resolu|correct"},
	{enough, "est pas ca|bon|ce"},
	{enough, "toujours pas|rien|pareil|casse|faux|rouge"},
	{enough, "toujours|encore _ " + trouble},
	{enough, "echoue|echouent|plante toujours|encore|maintenant"},
	{strong, "echoue|echouent|plante"},
	{enough, "meme " + trouble},
	{enough, "est faux|incorrect|casse"},
	{enough, "tu|vous as|avez oublie|casse|rate|mal"},
	{enough, "tu|vous n as|avez pas"},
	{enough, "tu t es trompe|trompee"},
	{enough, "je voulais dire"},
	{enough, "j avais|ai dit|demande"},
	{enough, "rien change"},
	{strong, "j ai une erreur"},
	{hint, "^ non _ je|j|c|ce|ca|il|tu|pas"},

	// Other languages.
	{enough, "no|nao|non funciona|funciono|funcionou|funziona"},
	{enough, "sigue fallando|sin"},
	{enough, "funktioniert|geht _ nicht"},
	{enough, "не работает|помогло"},
	{enough, "还 是 _ 错|行|败"},
	{enough, "^ 不 对|行"},
}

// praise holds the cues of an approval. "Yes", "ok", "sounds good" and a bare
// "thanks" are said of any turn, so they are not among them.
var praise = [...]cue{
	{enough, "^ perfect|excellent|awesome|brilliant|beautiful|amazing|fantastic|lgtm|parfait|nickel|impeccable|genial|bravo|perfecto|perfekt"},
	{enough, "thats|its|is|looks|est perfect|great|excellent|parfait|nickel"},
	{enough, "looks|looking good"},
	{enough, "good|great|nice|excellent job|work"},
	{enough, "well|nicely done"},
	{enough, that + " worked|works"},
	{enough, that + " fixed|solved|did it|the"},
	{enough, "^ works|worked"},
	{enough, "works|working|passes|pass|passing|fixed|green now|great|perfectly"},
	{enough, "< its|thats|it|that _ working|fixed $"},
	{enough, "all tests pass|passed"},
	{enough, "all green|good"},
	{enough, "exactly what i"},
	{enough, "much better"},
	{enough, "ca|tout marche|fonctionne"},
	{enough, "bien joue"},
	{enough, "beau|bon travail|boulot"},
	{half, "^ great|nice|cool|super|top"},
	{half, "thanks|thank|thx|merci"},

	// Praise with a reservation, denied, or of a proposal.
	{-2 * enough, "but|except|however|though|although|mais|sauf"},
	{-2 * enough, not + " _ " + works + "|good|perfect|great|green"},
	{-2 * enough, "works for me"},
	{-enough, "how|why _ works|worked|working"},
	{-enough, "^ ca marche $"},
}
