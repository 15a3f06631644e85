-- One row for each case and each open child that it enters. A missing value enters all, each with its
-- share of the weight. Shares are cumulative, so that the parts add up to the whole exactly.
-- The cases of heirs come apart from those that will be counted. Level after level, that gathers each
-- node's cases, and counting then stays within the processor's cache.
{% from "tree/macros.sql" import on_grid, outcome, tested_code, word_list %}
{% for comparison in (["<", ">="] if first_heir else [none]) %}
select
    child as node,
    label,
    case
        when code > 0 then weight
        else {{ on_grid("weight * share_to", grid) }} - {{ on_grid("weight * share_from", grid) }}
    end as weight,
    {{ word_list(words) }}
from (
    select label, weight, {{ word_list(words) }}, first_route, cut, {{ tested_code(words) }} as code
    from {{ cases }} as cases
    join {{ tests }} as tests on tests.node = cases.node
) as tested
join {{ routes }} on route = first_route + {{ outcome("code") }}
{% if comparison %}
where child {{ comparison }} {{ first_heir }}
{% endif %}
{{ "union all" if not loop.last }}
{% endfor %}
