-- One row for each case sent down and each leaf that it reaches. Without `sources`, all cases start at
-- node 0. With it, each node starts with the cases that earlier walks left at the leaves listed for that node.
{% from "tree/macros.sql" import outcome, tested_code, word_list %}
with recursive sent as (
    {% if sources %}
    select node, weight, cases.case_id, kind, {{ word_list(words) }}
    from (
        select distinct sources.node, case_id
        from {{ placements }} as placements
        join {{ sources }} as sources on sources.leaf = placements.leaf
    ) as chosen
    join {{ cases }} as cases on cases.case_id = chosen.case_id
    {% else %}
    select 0 as node, weight, case_id, kind, {{ word_list(words) }} from {{ cases }}
    {% endif %}
),

walked as (
    select node, weight, case_id, kind, {{ word_list(words) }} from sent
    union all
    select child as node, weight * (share_to - share_from) as weight, case_id, kind, {{ word_list(words) }}
    from (
        select walked.*, first_route, cut, {{ tested_code(words) }} as code
        from walked
        join {{ splits }} as splits on splits.node = walked.node
    ) as tested
    join {{ routes }} on route = first_route + {{ outcome("code") }}
)

select node as leaf, case_id, kind, weight from walked where node not in (select node from {{ splits }})
