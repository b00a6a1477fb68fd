"""Nouns and names, by what they can refer to."""

from .closed import listed

ANYTHING = listed("thing object")  # They restrict nothing: "red things" are whatever is red.
MALE = listed(
    "man boy king prince gentleman waiter actor mr sir adam alan alex ali amir andy ben bill bob boris carl charles "
    "chris dan daniel dave david ed emil eric frank fred gary george hal harry henry hugo ian ivan jack jake james jim "
    "joe john jon ken kevin leo liam luke mark max mike ned nick noah oliver omar oscar otto paul pete peter raj ravi "
    "rob ryan simon steve ted theo tim tom tomas tony victor will"
) - {"alex", "ali", "chris"}
FEMALE = listed(
    "woman girl queen princess lady waitress actress mrs ms miss ada alice amy ana ann anna anne ava bella beth cara "
    "carla chloe clara cleo dana diana ella elsa emily emma erin eva eve fiona grace hana hannah helen ines iris isla "
    "ivy jane jill julia kate laura lena lily lisa liz lucy maria mary maya meg mia mira nadia nia nina nora olga "
    "olivia pia priya rita rosa rose ruby ruth sara sarah sofia sophie sue susan tara tina uma vera zara zoe"
)
GENDERED = listed("man boy king prince gentleman woman girl queen princess lady")
PEOPLE = GENDERED | listed(
    "person child kid baby adult teenager student pupil teacher tutor doctor nurse dentist vet pilot driver farmer "
    "baker cook chef artist painter poet writer author singer dancer musician actor player athlete runner swimmer "
    "member guest visitor customer passenger worker employee manager lawyer judge engineer scientist soldier sailor "
    "officer citizen resident tourist friend captain coach prefect graduate potter librarian thief human"
)
LIFELESS = listed(
    "alarm apple badge bag ball bell bench bicycle bike boat book bottle box bread bridge building bus cake car card "
    "chair city class clock club coat code coffee coin computer course cup desk dish door engine exam fee ferry fine "
    "fire floor flower form game garden gate glass grass ground hat helmet homework house jar key kitchen lamp lesson "
    "letter library licence license light lunch machine match medal milk money museum office oven park party pass "
    "passport pen pencil phone piano picnic plane plant prize race rain ring river road rock room school ship shirt "
    "shoe shop sky soup sticker stone street sun table tank tea test thing ticket tower town toy train tree trip "
    "umbrella uniform van wall water wind window"
)
GROUPS = listed("club choir team band class committee orchestra society crew group")  # To be in one is to be a member.
LABELLED = listed("box room team year class group house car bag card gate door table train bus plan shop jar grade")
TIMES = listed("day night morning afternoon evening week weekend month year time hour minute")
SLOTS = listed("place position seat chair space spot slot house floor day")
SAME_IN_THE_PLURAL = listed("sheep fish deer salmon trout aircraft")
# What a noun is the act of: "necessary for entry" is "necessary to enter".
ACTS = {"entry": "enter", "graduation": "graduate", "success": "succeed", "survival": "survive", "growth": "grow"}
ANIMALS = listed(
    "animal ant bat bear bee bird cat chicken cow dog dolphin duck eagle elephant fish fox frog goat hamster horse "
    "insect kitten lion mammal monkey mouse owl parrot penguin pet pig puppy rabbit reptile robot shark sheep snake "
    "spider tiger whale wolf"
)
