-- One row for each subscriber who was not selected, with the cause, as the table `unlisted` stores it.
-- Those whom the scores and outcomes explain are left out: the ineligible, those whose outcome is known,
-- and those below the cut of a list that goes by risk alone.
{% from "campaign/macros.sql" import by_key, excluded %}
{% set low_merit = "low_profit" if settings.ranks_by_profit else "low_risk" %}
{% set low_gain = "low_effect" if settings.value_column is none else "low_profit" %}
{% set gain = "case when is_advised then best_gain when has_advice then 0 end" if policy.advice else "cast(null as double)" %}
with available as not materialized (
    {% include "campaign/available.sql" %}
),

cuts as (
    select
        available.budget_group,
        min(available.merit) filter (where selection.strategy = 'ranked') as merit_cut,
        min({{ gain }}) filter (where selection.strategy = 'advised') as gain_cut
    from available
    inner join {{ selection | identifier }} as selection on available.subscriber_id = selection.subscriber_id
    group by available.budget_group
),

passed_over as (
    select
        available.subscriber_id,
        available.budget_group,
        case
            when {{ by_key("available.budget_group", candidates.budgets) }} = 0 then 'no_budget'
            when votes < {{ min_votes }} then 'too_few_votes'
            when {{ gain }} <= 0 then 'no_gain'
            when {{ gain }} < gain_cut then 'gain'
            when {{ gain }} = gain_cut then 'list_full'
{% if settings.ranks_by_profit %}
            when merit <= 0 then 'no_gain'
{% endif %}
            when merit < merit_cut then 'merit'
            else 'list_full'
        end as test,
        case test when 'gain' then {{ gain }} when 'merit' then merit end as own,
        case test when 'gain' then gain_cut when 'merit' then merit_cut end as cut
    from available
    anti join {{ selection | identifier }} as selection on available.subscriber_id = selection.subscriber_id
    left join cuts on available.budget_group = cuts.budget_group
)

select
    {{ month | literal }} as month,
    subscriber_id,
    case test when 'gain' then '{{ low_gain }}' when 'merit' then '{{ low_merit }}' else test end as cause,
    budget_group,
    own,
    cut
from passed_over
{{ "where test <> 'merit'" if not (settings.ranks_by_profit or settings.budget_by or policy.advice) }}
{% for cause in ("do_not_contact", "cooling_off", "awaiting_outcome", "second_lines") %}
union all
select {{ month | literal }}, subscriber_id, '{{ cause }}', budget_group, null, null
from {{ candidates.table | identifier }}
where exclusion = {{ excluded[cause] }}
{% endfor %}
